-- The documents' fields. Lists of ids travel as runs of bytes.

-- name: documents
SELECT coalesce(string_agg(int8send(id), ''), '') FROM stored_documents;

-- name: values
-- Each distinct value of a field, whether it is stored as a number, and its documents.
-- 'lax $[*]' gives a list's elements, and any other value as it is.
SELECT v #>> '{}' COLLATE "C", bool_or(jsonb_typeof(v) = 'number'), string_agg(int8send(id), '')
FROM (SELECT id, jsonb_path_query(coalesce(metadata -> %(field)s::text, to_jsonb(
                 CASE %(field)s::text WHEN 'id' THEN coalesce(record, name) WHEN 'name' THEN name
                                      WHEN 'source' THEN source END)), 'lax $[*]') AS v
      FROM documents) d
WHERE v <> 'null' AND (%(only)s::text[] IS NULL OR v #>> '{}' = ANY (%(only)s::text[]))
GROUP BY 1;

-- name: copied
SELECT id, copy_id FROM stored_copied ORDER BY copy_id, id;

-- name: copied_values
-- The same for the rows of `copied`, which stand as -1, -2 and so on.
SELECT v #>> '{}' COLLATE "C", bool_or(jsonb_typeof(v) = 'number'), string_agg(int8send(-place), '')
FROM (SELECT row_number() OVER (ORDER BY copy_id, id) AS place,
             jsonb_path_query(coalesce(metadata -> %(field)s::text, to_jsonb(
                 CASE %(field)s::text WHEN 'id' THEN coalesce(record, name) WHEN 'name' THEN name
                                      WHEN 'source' THEN source END)), 'lax $[*]') AS v
      FROM stored_copied) d
WHERE v <> 'null'
GROUP BY 1;

-- name: has_field
SELECT EXISTS (SELECT FROM stored_documents WHERE metadata ? %(field)s);

-- name: fields
SELECT field FROM stored_documents, jsonb_object_keys(metadata) field GROUP BY field ORDER BY count(*) DESC, field LIMIT 200;
