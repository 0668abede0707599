-- Triples, marginals and weights of one space:
--
--     pmi(w, r, w') = ln( n(w,r,w') · n(·,r,·) / ( n(w,r,·) · n(·,r,w') ) )
--
-- An edge is counted once, from its head; its inverse has the same count and the same PMI.

-- name: open
CREATE UNLOGGED TABLE scratch_counts (head integer, relation integer, dependent integer, count integer);
CREATE UNLOGGED TABLE scratch_marginals (word integer, relation integer, total bigint);
CREATE UNLOGGED TABLE scratch_weights (head integer, relation integer, dependent integer, count integer, pmi real);

-- name: count
WITH sentences AS NOT MATERIALIZED (
    SELECT words, heads, relations, 1 AS count FROM next_sentences WHERE counted AND id > %(since)s
    UNION ALL
    SELECT words, heads, relations, -1 FROM scratch_removed WHERE counted AND id <= %(since)s
), links AS NOT MATERIALIZED (
    SELECT *
    FROM (SELECT words[unnest(heads)] AS head, unnest(relations) AS relation, unnest(words) AS dependent, count
          FROM sentences) e
    WHERE head > 0 AND dependent > 0 AND relation <> ALL (ARRAY(SELECT id FROM next_relations WHERE NOT counted))
), content_words AS NOT MATERIALIZED (
    SELECT id FROM (TABLE next_words UNION ALL TABLE prior_words) w WHERE pos IN ('n', 'v', 'a', 'r')
), nearby AS NOT MATERIALIZED (
    -- Content words within five words of each other.
    SELECT word AS head, unnest(following) AS dependent, s.count
    FROM sentences s,
         LATERAL (SELECT t.word, w.id IS NOT NULL AS content,
                         array_agg(w.id) OVER (ORDER BY t.place ROWS BETWEEN 1 FOLLOWING AND 5 FOLLOWING) AS following
                  FROM unnest(s.words) WITH ORDINALITY t (word, place),
                       LATERAL (SELECT CASE WHEN t.word IN (TABLE content_words) THEN t.word END AS id OFFSET 0) w
                  WHERE t.word > 0) t
    WHERE content
), pairs AS NOT MATERIALIZED (
    SELECT head, dependent, count FROM links WHERE %(space)s = 'filtered'
    UNION ALL
    SELECT head, dependent, count FROM nearby WHERE %(space)s = 'window' AND dependent > 0
), edges AS (
    SELECT head, relation, dependent, count FROM links WHERE %(space)s = 'syntax'
    UNION ALL
    -- Under a relation that is its own inverse, a word beside itself is both an edge and its inverse.
    SELECT least(head, dependent), 0, greatest(head, dependent), count * (1 + (head = dependent)::integer) FROM pairs
    UNION ALL
    SELECT *
    FROM (SELECT word_id, relation_id, unnest(contexts) AS context, unnest(counts) FROM prior_vectors
          WHERE space = %(space)s AND relation_id >= 0 AND mod(word_id, %(shards)s) = %(shard)s) carried
    WHERE relation_id > 0 OR word_id <= context
)
INSERT INTO scratch_counts
SELECT head, relation, dependent, sum(count)
FROM edges WHERE mod(head, %(shards)s) = %(shard)s
GROUP BY head, relation, dependent HAVING sum(count) > 0;

-- name: marginals
INSERT INTO scratch_marginals
SELECT word, relation, sum(count)
FROM (SELECT head AS word, relation, count FROM scratch_counts
      UNION ALL
      SELECT dependent, -relation, count FROM scratch_counts WHERE relation > 0 OR head <> dependent) t
WHERE mod(word, %(shards)s) = %(shard)s
GROUP BY word, relation;

-- name: statistics
ANALYZE scratch_counts, scratch_marginals;

-- name: pmi
SET LOCAL enable_nestloop = off;
SET LOCAL enable_mergejoin = off;
WITH relations AS MATERIALIZED (
    SELECT relation, sum(total)::float8 AS total FROM scratch_marginals WHERE relation >= 0 GROUP BY relation
)
INSERT INTO scratch_weights
SELECT c.*, ln(c.count * r.total / (h.total::float8 * d.total))
FROM scratch_counts c
JOIN scratch_marginals h ON (h.word, h.relation) = (c.head, c.relation) AND h.relation >= 0
JOIN scratch_marginals d ON (d.word, d.relation) = (c.dependent, -c.relation) AND d.relation <= 0
JOIN relations r ON r.relation = c.relation
WHERE mod(c.head, %(shards)s) = %(shard)s;

-- name: gather
SET LOCAL enable_hashagg = off;
INSERT INTO next_vectors
SELECT %(space)s, word, relation, sum(count),
       array_agg(context ORDER BY context), array_agg(count ORDER BY context), array_agg(pmi ORDER BY context)
FROM (SELECT head AS word, relation, dependent AS context, count, pmi FROM scratch_weights
      UNION ALL
      SELECT dependent, -relation, head, count, pmi FROM scratch_weights WHERE relation > 0 OR head <> dependent) t
WHERE mod(word, %(shards)s) = %(shard)s
GROUP BY word, relation;

-- name: close
DROP TABLE scratch_counts, scratch_marginals, scratch_weights;
