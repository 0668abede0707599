-- Two-word phrases: how the words are linked, where they occur together, and the exemplars that suit both.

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

-- name: neighbours
SELECT neighbour, similarity
FROM (SELECT unnest(neighbours) AS neighbour, unnest(similarities) AS similarity
      FROM built_neighbours WHERE word_id = %(word)s AND space = 'syntax') n
ORDER BY similarity DESC, neighbour LIMIT %(most)s;

-- name: ranked
-- Exemplars by e · guide / |e|, where e counts a sentence's `dimensions`, and `guide` has `weights` at `words`.
SELECT ARRAY(
    SELECT g.id
    FROM unnest(%(ids)b::bigint[]) g (id),
         LATERAL (SELECT sum(count * value_at(word, %(words)b::integer[], %(weights)b::float8[]))
                         / sqrt(sum(count * count)) AS cosine
                  FROM (SELECT word, count(*)::float8 AS count
                        FROM (SELECT unnest(words) AS word FROM built_sentences s WHERE s.id = g.id) t
                        WHERE word = ANY (%(dimensions)b::integer[]) GROUP BY word) e) c
    ORDER BY c.cosine::real DESC NULLS LAST, g.id
);

-- name: occurrences
-- The sentences in which a first word stands just before a second, or is linked to it by `relation`
-- under the head. Of those that hold both words, at most `most` are looked at.
WITH together AS MATERIALIZED (
    SELECT unnest(sentence_ids) AS id FROM built_exemplars WHERE word_id = ANY (%(firsts)s::integer[])
    INTERSECT
    SELECT unnest(sentence_ids) FROM built_exemplars WHERE word_id = ANY (%(seconds)s::integer[])
), link AS (
    SELECT (SELECT id FROM built_relations WHERE name = %(relation)s AND id > 0) AS id
)
SELECT ARRAY(
    SELECT s.id
    FROM link, (SELECT id FROM together ORDER BY hashint8extended(id, 0) LIMIT %(most)s) t,
         LATERAL (SELECT * FROM built_sentences s WHERE s.id = t.id OFFSET 0) s
    WHERE EXISTS (
        SELECT FROM unnest(%(firsts)s::integer[]) f (word), unnest(array_positions(s.words, f.word)) a (place),
                    unnest(%(seconds)s::integer[]) n (word), unnest(array_positions(s.words, n.word)) b (place)
        WHERE b.place = a.place + 1
           OR CASE WHEN %(head_first)s THEN s.heads[b.place] = a.place AND s.relations[b.place] = link.id
                   ELSE s.heads[a.place] = b.place AND s.relations[a.place] = link.id END)
    ORDER BY s.id
), (SELECT count(*) FROM together);
