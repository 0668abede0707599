-- Removing documents or a whole corpus. Nothing is dropped with CASCADE.

-- name: named
-- The documents under each name, with the copy in which they have it, if any. A path means that file or
-- folder alone, whatever other documents have its name.
WITH places AS NOT MATERIALIZED (
    SELECT id, NULL::bigint AS copy_id, source, name FROM documents
    UNION ALL
    SELECT id, copy_id, source, name FROM stored_copied
)
SELECT n.name, coalesce(
    (SELECT array_agg(ARRAY[id, copy_id]) FROM places
     WHERE source = n.path OR starts_with(source, n.path || %(separator)s)),
    (SELECT array_agg(ARRAY[id, copy_id]) FROM places WHERE name = n.name OR starts_with(name, n.name || ' (part ')))
FROM unnest(%(names)s::text[], %(paths)s::text[]) n (name, path);

-- name: size
SELECT count(*), coalesce(sum(sentences), 0)::bigint, coalesce(sum(tokens), 0)::bigint
FROM stored_documents WHERE %(ids)b::bigint[] IS NULL OR id = ANY (%(ids)b::bigint[]);

-- name: shown
SELECT name, metadata,
       (SELECT left(text, %(characters)s) FROM stored_sentences WHERE id =
           (SELECT min(id + 0) FROM stored_sentences WHERE document_id = d.id))  -- "+ 0": by the document's index
FROM stored_documents d WHERE id = ANY (%(ids)b::bigint[]) ORDER BY id;

-- name: unfinished
SELECT EXISTS (SELECT FROM stored_removed);

-- name: built_tokens
-- How many of the removed tokens the last build holds.
SELECT coalesce(sum(cardinality(words)), 0) FROM built_sentences JOIN stored_removed USING (id);

-- name: uncovers_repeat
-- Whether a sentence that was not counted is now the first with its text.
SELECT EXISTS (SELECT FROM stored_sentences JOIN built_sentences USING (id)
               GROUP BY hashtextextended(text, 0) HAVING NOT bool_or(counted));

-- name: forget_lexemes
-- The word forms that no sentence has any more. Reads every sentence.
DELETE FROM stored_lexemes
WHERE id IN (SELECT id FROM stored_lexemes EXCEPT SELECT unnest(lexemes) FROM stored_sentences);

-- name: schema
SELECT relnamespace::bigint FROM pg_class WHERE oid = 'stored_state'::regclass;

-- name: finish
-- The planner's statistics quote values, and a dump can hold them.
ANALYZE stored_lexemes, stored_sources, stored_copies, stored_documents, stored_sentences (text);
DELETE FROM stored_removed;

-- name: drop_functions
DROP FUNCTION IF EXISTS {names};

-- name: drop_schema
DROP SCHEMA {name};
