-- What `fields` needs besides a field's values.

-- name: lengths
-- Each document's id and its tokens, by id, as one run of bytes.
SELECT coalesce(string_agg(int8send(id) || int8send(tokens), '' ORDER BY id), '') FROM stored_documents;
