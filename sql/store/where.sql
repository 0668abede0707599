-- Choosing documents by their metadata. Each query takes a jsonpath condition on the document's fields.

-- name: documents
SELECT d.id
FROM documents d
WHERE (CASE WHEN %(own)s THEN jsonb_build_object('id', coalesce(record, name), 'name', name, 'source', source) || metadata
            ELSE metadata END) @@ %(condition)s::jsonpath
ORDER BY d.id;

-- name: has_field
SELECT EXISTS (SELECT FROM stored_documents WHERE metadata ? %(field)s);

-- name: fields
SELECT field FROM stored_documents, jsonb_object_keys(metadata) field GROUP BY field ORDER BY count(*) DESC, field LIMIT 200;
