-- Where documents came from: files, known by their path and the digest of their bytes, and streams.

-- name: all
SELECT id, path, digest, finished, read_digest FROM stored_sources ORDER BY id;

-- name: add
INSERT INTO stored_sources (path, digest) VALUES (%(path)s, %(digest)s) RETURNING id;

-- name: update
UPDATE stored_sources SET path = %(path)s, digest = %(digest)s, finished = %(finished)s, read_digest = %(read_digest)s
WHERE id = %(id)s;

-- name: documents
SELECT coalesce(sum((SELECT count(*) FROM stored_documents WHERE source_id = s.id)), 0)::bigint
FROM unnest(%(ids)b::bigint[]) s (id);

-- name: forget_empty
-- Once nothing of a file is stored, a copy of it is no longer a copy.
DELETE FROM stored_sources s WHERE (SELECT id FROM stored_documents WHERE source_id = s.id LIMIT 1) IS NULL;
DELETE FROM stored_copies c WHERE NOT EXISTS (SELECT FROM stored_sources s WHERE s.digest = c.digest AND s.path <> c.path);
