-- Fields that documents were given by a table or a name pattern.

-- name: places
-- The documents of some paths, or of all, each in its own file and in the copies of that.
WITH places AS NOT MATERIALIZED (
    SELECT id, source, metadata, record, name, false AS copy FROM documents
    UNION ALL
    SELECT id, source, metadata, record, name, true FROM stored_copied
)
SELECT id, source, metadata ->> 'folder', metadata ->> 'file', record, name, copy
FROM places
WHERE %(paths)b::text[] IS NULL OR source IN (SELECT unnest(%(paths)b::text[]))
ORDER BY id, copy, source;

-- name: of_documents
SELECT id, metadata, assigned FROM stored_documents WHERE id = ANY (%(ids)b::bigint[]);

-- name: of_files
SELECT DISTINCT s.path, metadata ->> 'folder', metadata ->> 'file', assigned -> 'file pattern', assigned -> 'file table'
FROM stored_documents d JOIN stored_sources s ON s.id = d.source_id
WHERE d.source_id = %(source)s AND assigned IS NOT NULL;

-- name: write
UPDATE stored_documents d SET metadata = r -> 1, assigned = nullif(r -> 2, 'null')
FROM jsonb_array_elements(%(rows)s) r WHERE d.id = (r ->> 0)::bigint;

-- name: any
SELECT EXISTS (SELECT FROM stored_documents WHERE assigned IS NOT NULL);

-- name: tables
SELECT path, digest FROM stored_metadata_files;

-- name: remember
INSERT INTO stored_metadata_files AS f VALUES (%(path)s, %(digest)s)
ON CONFLICT (path) DO UPDATE SET digest = excluded.digest WHERE f.digest <> excluded.digest;

-- name: revise
UPDATE stored_state SET revision = revision + 1;

-- name: revise_build
-- A build that was current before `revise` still is.
UPDATE built_state b SET revision = s.revision FROM stored_state s WHERE b.revision = s.revision - 1;
