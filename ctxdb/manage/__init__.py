"""Looking after a corpus: adding to it, its status, removing, and the user's own SQL."""
