-- A word's exemplars: the sentences that hold it.

-- name: gather
-- A stretch of sentences at a time, so that each sort fits in memory.
INSERT INTO next_exemplars
SELECT (e.key >> 4)::integer, (e.key & 15)::smallint, first, cardinality(e.ids), e.ids
FROM generate_series(%(since)s + 1 + %(shard)s * %(stretch)s::bigint, %(last_sentence)s,
                     %(shards)s * %(stretch)s::bigint) first,
LATERAL (
    SELECT key, array_agg(DISTINCT id ORDER BY id) AS ids
    FROM (SELECT (unnest(words)::bigint << 4) + grade AS key, id
          FROM next_sentences WHERE counted AND id >= first AND id < first + %(stretch)s) t
    WHERE key > 15
    GROUP BY key
) e;

-- name: index
CREATE INDEX ON next_exemplars (word_id, grade, first_sentence) INCLUDE (size);
