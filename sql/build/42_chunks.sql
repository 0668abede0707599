-- The counted sentences as flat arrays, which ctxdb.build.chunks reads here and packs.

-- name: carry
INSERT INTO next_chunks SELECT * FROM prior_chunks;

-- name: read
-- Each array of all the sentences as one run of bytes. The range is given for both tables, since the
-- planner carries no inequality across a join.
SELECT substr(array_send(array_agg(id)), 21), substr(array_send(array_agg(document_id)), 21),
       substr(array_send(array_agg(cardinality(lexemes))), 21), substr(array_send(array_agg(grade)), 21),
       string_agg(substr(array_send(lexemes), 21), ''), string_agg(substr(array_send(words), 21), ''),
       string_agg(substr(array_send(heads), 21), ''), string_agg(substr(array_send(relations), 21), ''),
       string_agg(substr(array_send(labels), 21), '')
FROM (SELECT b.id, s.document_id, b.grade, s.lexemes, b.words, b.heads, b.relations, s.labels
      FROM next_sentences b JOIN stored_sentences s USING (id)
      WHERE b.counted AND b.id BETWEEN %(first)s AND %(last)s AND s.id BETWEEN %(first)s AND %(last)s
      ORDER BY b.id) t;

-- name: write
INSERT INTO next_chunks
SELECT %(first_sentence)s, removals, %(digest)b, %(sentence_ids)b, %(document_ids)b, %(lengths)b, %(grades)b,
       %(lexemes)b, %(words)b, %(heads)b, %(relations)b, %(labels)b
FROM stored_state;
