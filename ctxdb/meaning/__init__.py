"""One module for each question that a corpus answers."""
