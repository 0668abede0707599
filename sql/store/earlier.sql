-- Documents that were stored from another reading of their file: an earlier version's, or with other options.

-- name: sources
SELECT DISTINCT source_id FROM stored_documents WHERE fingerprint IS NOT NULL;

-- name: unprinted
-- In groups of about `size` tokens.
SELECT array_agg(id)
FROM (SELECT id, sum(tokens) OVER (ORDER BY id)::bigint / %(size)s AS stretch
      FROM stored_documents WHERE source_id = ANY (%(sources)b::bigint[]) AND fingerprint = '') d
GROUP BY stretch;

-- name: contents
SELECT id, (SELECT coalesce(string_agg(text, ' ' ORDER BY id), '') FROM stored_sentences WHERE document_id = d.id),
       metadata, assigned
FROM stored_documents d WHERE id = ANY (%(ids)b::bigint[]);

-- name: print
UPDATE stored_documents d SET fingerprint = p.fingerprint
FROM unnest(%(ids)b::bigint[], %(fingerprints)b::bytea[]) p (id, fingerprint) WHERE d.id = p.id;

-- name: twins
SELECT p.place, d.*
FROM unnest(%(fingerprints)b::bytea[]) WITH ORDINALITY p (fingerprint, place),
     LATERAL (SELECT id, source_id, key, digest FROM stored_documents WHERE fingerprint = p.fingerprint LIMIT 100) d
ORDER BY p.place, d.id;

-- name: of_source
-- A record without an id is named after its line.
SELECT id, key, digest, fingerprint IS NOT NULL,
       CASE WHEN record IS NULL THEN substring(name FROM '#(\d{1,15})$')::bigint END
FROM stored_documents WHERE source_id = %(source)s ORDER BY id;

-- name: relocate
-- It keeps its key and its own fields, which are as they were read.
WITH vacated AS (
    UPDATE stored_sources SET finished = NULL
    WHERE id = (SELECT source_id FROM stored_documents WHERE id = %(id)s) AND id <> %(source)s
)
UPDATE stored_documents
SET source_id = %(source)s, metadata = metadata || %(place)s,
    name = CASE WHEN record IS NOT DISTINCT FROM %(record)s THEN %(name)s ELSE name END
WHERE id = %(id)s;
