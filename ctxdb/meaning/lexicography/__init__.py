"""Word sketches, concordances and keywords."""
