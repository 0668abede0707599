"""One module or package for each question, under its name."""
