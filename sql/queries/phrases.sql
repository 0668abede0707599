-- How the two words of a phrase may be linked.

-- name: evidence
-- For each reading: n(head, relation, dependent), and the product of its two marginals.
SELECT coalesce(value_at(g.dependent, h.contexts, h.counts), 0), coalesce(h.total::float8 * d.total, 0)
FROM unnest(%(heads)s::integer[], %(relations)s::text[], %(dependents)s::integer[])
     WITH ORDINALITY g (head, relation, dependent, place)
LEFT JOIN built_relations r ON r.name = g.relation AND r.id > 0
LEFT JOIN LATERAL (SELECT * FROM built_vectors v
                   WHERE (v.word_id, v.relation_id, v.space) = (g.head, r.id, 'syntax') OFFSET 0) h ON true
LEFT JOIN LATERAL (SELECT total FROM built_vectors v
                   WHERE (v.word_id, v.relation_id, v.space) = (g.dependent, -r.id, 'syntax') OFFSET 0) d ON true
ORDER BY g.place;
