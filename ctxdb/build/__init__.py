"""The derived tables: sql/build/ in order, and the matrix steps."""
