-- Neighbours in one space: the cosine of two words' vectors, cut to the components with
-- count >= similarity_min_count and PMI >= similarity_min_pmi.

-- name: open
-- Unit vectors by word, and the same numbers by dimension.
CREATE UNLOGGED TABLE scratch_units AS
SELECT word_id, dimension, (pmi / sqrt(sum(pmi::float8 * pmi) OVER (PARTITION BY word_id)))::real AS value
FROM (SELECT word_id, (relation_id::bigint << 32) + unnest(contexts) AS dimension,
             unnest(counts) AS count, unnest(pmis) AS pmi
      FROM next_vectors WHERE space = %(space)s AND total >= %(similarity_min_count)s) v
WHERE count >= %(similarity_min_count)s AND pmi >= %(similarity_min_pmi)s AND pmi <> 0;

CREATE UNLOGGED TABLE scratch_dimensions (dimension bigint, words integer[], "values" real[]);
ALTER TABLE scratch_dimensions ALTER words SET STORAGE EXTERNAL, ALTER "values" SET STORAGE EXTERNAL;
SET LOCAL enable_hashagg = off;
INSERT INTO scratch_dimensions
SELECT dimension, array_agg(word_id), array_agg(value) FROM scratch_units GROUP BY dimension HAVING count(*) > 1;

CREATE INDEX ON scratch_dimensions (dimension);
ANALYZE scratch_units, scratch_dimensions;

-- name: cosines
-- A rare word's far neighbours are noise: it keeps as many as it has uses, and at least 200.
-- Rare words come first, because the server's hash table never shrinks between one word and the next.
INSERT INTO next_neighbours
SELECT %(space)s, u.word_id, n.neighbours, n.similarities
FROM (SELECT *, (SELECT count FROM next_words WHERE id = word_id) AS count
      FROM (SELECT word_id, array_agg(dimension) AS dimensions, array_agg(value) AS "values"
            FROM scratch_units WHERE mod(word_id, %(shards)s) = %(shard)s GROUP BY word_id) u
      ORDER BY cardinality(dimensions) OFFSET 0) u,
LATERAL (
    SELECT array_agg(neighbour ORDER BY neighbour) AS neighbours,
           array_agg(least(similarity, 1) ORDER BY neighbour) AS similarities
    FROM (SELECT neighbour, sum(own * other) AS similarity
          FROM (SELECT c.value AS own, unnest(d.words) AS neighbour, unnest(d."values") AS other
                FROM unnest(u.dimensions, u."values") c (dimension, value),
                     LATERAL (SELECT * FROM scratch_dimensions d WHERE d.dimension = c.dimension OFFSET 0) d) products
          GROUP BY neighbour HAVING neighbour <> u.word_id
          ORDER BY similarity DESC, neighbour
          LIMIT CASE WHEN %(neighbours)s > 0 THEN least(%(neighbours)s, greatest(u.count, 200)) END) nearest
) n
WHERE n.neighbours IS NOT NULL;

-- name: close
DROP TABLE scratch_units, scratch_dimensions;
