-- A word's collocations in the built triples. With f the collocate's frequency:
--
--     logDice(w, r, w') = 14 + log2( 2·n(w,r,w') / ( n(w,r,·) + f(w') ) )

-- name: best
-- The best of each relation. Dice is below 2·n / n(w,r,·), so the commonest collocates set a
-- count under which no other can be among the best, and its frequency need not be looked up.
SELECT v.relation_id, c.id AS word_id, c.word, c.pos, c.count, v.total, 14 + ln(c.dice) / ln(2) AS logdice, c.pmi::float8
FROM built_vectors v,
LATERAL (
    WITH seen AS MATERIALIZED (
        SELECT * FROM (SELECT unnest(v.contexts) AS id, unnest(v.counts) AS count, unnest(v.pmis) AS pmi) s
        WHERE count >= %(min_count)s
    ), bar AS (
        SELECT s.count::float8 * v.total / (v.total + (SELECT w.count FROM built_words w WHERE w.id = s.id)) AS count
        FROM (SELECT * FROM seen WHERE count > 1 ORDER BY count DESC LIMIT 3 * %(top)s::bigint) s
        ORDER BY 1 DESC OFFSET %(top)s - 1 LIMIT 1
    )
    SELECT s.*, w.word, w.pos, 2 * s.count::float8 / (v.total + w.count) AS dice
    FROM seen s, LATERAL (SELECT * FROM built_words w WHERE w.id = s.id OFFSET 0) w
    WHERE s.count >= coalesce((TABLE bar), 0)
    ORDER BY dice DESC, s.count DESC, w.word, w.pos LIMIT %(top)s
) c
WHERE v.word_id = %(word)s AND v.space = 'syntax' AND v.total >= %(least)s
  AND (%(relations)s::integer[] IS NULL OR v.relation_id = ANY (%(relations)s::integer[]));

-- name: given
-- The same figures for the given collocates.
SELECT v.relation_id, w.id AS word_id, w.word, w.pos, c.count, v.total,
       14 + ln(2 * c.count::float8 / (v.total + w.count)) / ln(2) AS logdice, c.pmi::float8
FROM (SELECT relation, array_agg(id) AS ids
      FROM unnest(%(relations)s::integer[], %(words)s::integer[]) g (relation, id) GROUP BY relation) g,
     LATERAL (SELECT relation_id, total, contexts[:], counts[:], pmis[:] FROM built_vectors  -- a slice unpacks once
              WHERE (word_id, relation_id, space) = (%(word)s, g.relation, 'syntax') OFFSET 0) v,
     LATERAL (SELECT id, value_at(id, contexts, counts) AS count, value_at(id, contexts, pmis) AS pmi
              FROM unnest(g.ids) id) c,
     LATERAL (SELECT * FROM built_words w WHERE w.id = c.id OFFSET 0) w
WHERE c.count > 0;

-- name: marginals
-- n(·, r, w') and n(·, r, ·) for each relation and collocate.
SELECT coalesce((SELECT total FROM built_vectors v
                 WHERE (v.word_id, v.relation_id, v.space) = (g.word, -g.relation, 'syntax')), 0),
       coalesce((SELECT total FROM built_totals t WHERE t.relation_id = abs(g.relation)), 0)
FROM unnest(%(relations)s::integer[], %(words)s::integer[]) WITH ORDINALITY g (relation, word, place)
ORDER BY place;
