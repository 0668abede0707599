"""Storing documents: recognising what is there already, parsing the rest, and COPY."""
