"""Text to arrays of tokens, and a parse to words and edges."""
