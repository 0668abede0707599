"""Expanding a keyword query."""
