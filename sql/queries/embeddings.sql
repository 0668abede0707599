-- Dense vectors, each kind as one run of bytes.

-- name: fetch
SELECT array_agg(word_id),
       string_agg(substr(array_send(CASE %(kind)s WHEN 'syntax' THEN syntax ELSE topic END), 21), '')
FROM built_embeddings WHERE %(ids)s::integer[] IS NULL OR word_id = ANY (%(ids)s::integer[]);
