-- Removing documents or a whole corpus. Nothing is dropped with CASCADE.

-- name: named
-- A path means that file or folder alone, whatever other documents have its name.
SELECT n.name, coalesce(
    (SELECT array_agg(id) FROM documents WHERE source = n.path OR starts_with(source, n.path || %(separator)s)),
    (SELECT array_agg(id) FROM documents WHERE name = n.name OR starts_with(name, n.name || ' (part ')))
FROM unnest(%(names)s::text[], %(paths)s::text[]) n (name, path);

-- name: size
SELECT count(*), coalesce(sum(sentences), 0)::bigint, coalesce(sum(tokens), 0)::bigint
FROM stored_documents WHERE %(ids)s::bigint[] IS NULL OR id = ANY (%(ids)s::bigint[]);

-- name: forget_lexemes
-- The word forms that no sentence has any more. Reads every sentence.
DELETE FROM stored_lexemes
WHERE id IN (SELECT id FROM stored_lexemes EXCEPT SELECT unnest(lexemes) FROM stored_sentences);

-- name: drop_functions
DROP FUNCTION IF EXISTS {names};

-- name: drop_schema
DROP SCHEMA {name};
