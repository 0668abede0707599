-- The documents to draw from.
SELECT id FROM documents WHERE sentences > 0 ORDER BY id;
