"""A corpus's tables as files that other programs read."""
