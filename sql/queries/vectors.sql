-- A word's vector in a context, as `contextualize` in sql/ask gives it, and whether the context was of use.

-- name: components
SELECT coalesce(r.name, %(space)s), w.word, w.pos, v.value, v.basic
FROM context_vector(%(id)s, %(context)s::text[], %(method)s, %(space)s, %(weight)s, %(in_space)s::jsonb) v
LEFT JOIN built_relations r ON r.id = v.relation_id,
LATERAL (SELECT * FROM built_words w WHERE w.id = v.context_id OFFSET 0) w
ORDER BY 4 DESC, 1, 2, 3;
