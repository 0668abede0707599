"""The writers of `export`, one for each kind."""
