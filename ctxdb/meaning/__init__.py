"""The questions that a corpus answers, and what they share: words, contexts and passages."""
