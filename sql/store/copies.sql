-- Exact copies of stored files. A copy has no documents of its own until its original gives them up.

-- name: all
SELECT id, path, digest FROM stored_copies ORDER BY id;

-- name: add
INSERT INTO stored_copies (path, digest, name, folder) VALUES (%(path)s, %(digest)s, %(name)s, %(folder)s);

-- name: delete
DELETE FROM stored_copies WHERE id = ANY (%(ids)b::bigint[]);

-- name: path
SELECT coalesce((SELECT path FROM stored_copies WHERE id = %(copy)s::bigint), source) FROM documents WHERE id = %(document)s;

-- name: documents
SELECT id FROM stored_documents WHERE source_id = %(source)s;

-- name: make_sources
INSERT INTO stored_sources (path, digest, read_digest)
SELECT path, digest, digest FROM stored_copies
WHERE id = ANY (%(copies)b::bigint[]) AND path NOT IN (SELECT path FROM stored_sources);

-- name: inherit
-- Each document takes the file, the name and the folder that it has in that copy.
WITH vacated AS (
    UPDATE stored_sources SET finished = NULL
    WHERE id IN (SELECT source_id FROM stored_documents WHERE id = ANY (%(documents)b::bigint[]))
)
UPDATE stored_documents d
SET source_id = s.id, name = c.name, metadata = c.metadata
FROM unnest(%(documents)b::bigint[], %(copies)b::bigint[]) h (id, copy_id)
JOIN stored_copied c USING (id, copy_id)
JOIN stored_sources s ON s.path = c.source
WHERE d.id = h.id;
