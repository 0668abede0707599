"""The web explorer: addresses in, pages and rows out."""
