-- What ctxdb.build.embeddings reads, and where its dense vectors go.

-- name: words
-- Names are many and seldom asked about, so they need five times the uses.
SELECT id FROM next_words
WHERE pos IN ('n', 'v', 'a', 'r', 'p') AND count >= %(least)s
ORDER BY count / CASE pos WHEN 'p' THEN 5.0 ELSE 1 END DESC, word, pos
LIMIT %(most)s;

-- name: dimensions
-- The commonest pairs (relation, context).
SELECT (-v.relation_id::bigint << 32) + v.word_id
FROM next_vectors v
WHERE v.space = 'syntax' AND v.total >= %(least)s
ORDER BY v.total DESC, 1
LIMIT %(most)s;

-- name: triples
SELECT array_agg(word_id), array_agg(relation_id), array_agg(cardinality(contexts)),
       string_agg(substr(array_send(contexts), 21), ''), string_agg(substr(array_send(counts), 21), '')
FROM next_vectors WHERE space = 'syntax' AND word_id = ANY (%(words)b::integer[]);

-- name: sentences
SELECT max(id), array_agg(cardinality(words)), string_agg(substr(array_send(words), 21), '')
FROM (SELECT id, words FROM next_sentences WHERE counted AND id > %(after)s ORDER BY id LIMIT %(size)s) s;

-- name: copy
COPY next_embeddings FROM STDIN (FORMAT binary);
