"""Scores on gold data. Each task asks what a user would ask."""
