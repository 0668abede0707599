-- How often each token stands just before or after each content word.

-- name: open
CREATE UNLOGGED TABLE scratch_bigrams (first integer, second integer, count integer);

-- name: count
-- Each shard counts its own sentences; `gather` adds their counts up.
INSERT INTO scratch_bigrams
SELECT first, second, count(*)
FROM (SELECT unnest(0 || words) AS first, unnest(words || 0) AS second
      FROM next_sentences WHERE counted AND mod(id, %(shards)s) = %(shard)s) t
GROUP BY first, second;

-- name: gather
INSERT INTO next_adjacent
WITH content AS MATERIALIZED (
    SELECT id FROM next_words WHERE pos IN ('n', 'v', 'a', 'r') AND mod(id, %(shards)s) = %(shard)s
)
SELECT word, side, array_agg(other ORDER BY other), array_agg(count ORDER BY other)
FROM (SELECT word, side, other, sum(count)::integer AS count
      FROM (SELECT first, 1, second, count FROM scratch_bigrams
            UNION ALL
            SELECT second, -1, first, count FROM scratch_bigrams) t (word, side, other, count)
      WHERE mod(word, %(shards)s) = %(shard)s AND (word IN (TABLE content)) IS TRUE
      GROUP BY 1, 2, 3) t
GROUP BY word, side;

-- name: close
DROP TABLE scratch_bigrams;
