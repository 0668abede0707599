-- Reading a keyword query without a parser: what each spelling may be, and how two words are linked.

-- name: readings
-- `uses` counts the word in this spelling. It is 0 where the corpus has only other forms of the word.
SELECT r.id, r.word, r.pos, r.count,
       coalesce((SELECT sum(f.count) FROM built_forms f WHERE f.form = %(spelling)s AND f.word_id = r.id), 0)::bigint AS uses
FROM (SELECT DISTINCT id, word, pos, count FROM readings(%(spelling)s)) r
ORDER BY uses DESC, r.count DESC, r.pos, r.word;

-- name: links
-- The triples (word, ·, other) of some pairs. The first word of a pair is the rarer: its arrays are shorter.
SELECT * FROM (
    SELECT p.word, p.other, r.name AS relation, i.name AS inverse, r.id > 0 AS from_head,
           value_at(p.other, v.contexts, v.counts) AS count
    FROM unnest(%(words)s::integer[], %(others)s::integer[]) p (word, other),
         LATERAL (SELECT relation_id, contexts || '{}' AS contexts, counts FROM built_vectors
                  WHERE word_id = p.word AND space = 'syntax' OFFSET 0) v
    JOIN built_relations r ON r.id = v.relation_id
    JOIN built_relations i ON i.id = -v.relation_id
) t
WHERE count IS NOT NULL
ORDER BY count DESC, relation;
