"""Giving documents fields that they did not bring: from a table, or from their names."""
