-- Selecting, counting and summing a word's exemplars: the sentences that hold it.

-- name: sample
-- At most `most` of them, ascending, and how many there are. A hash of the id chooses, so grade plays no part.
SELECT ARRAY(SELECT id FROM (SELECT id FROM (SELECT unnest(sentence_ids) AS id FROM built_exemplars
                                             WHERE word_id = %(word)s) e
                             ORDER BY hashint8extended(id, %(seed)s) LIMIT %(most)s) chosen
             ORDER BY id),
       (SELECT coalesce(sum(size), 0) FROM built_exemplars WHERE word_id = %(word)s);

-- name: trees
-- Each array of all the sentences as one run of bytes.
SELECT array_agg(cardinality(words)), string_agg(substr(array_send(words), 21), ''),
       string_agg(substr(array_send(heads), 21), ''), string_agg(substr(array_send(relations), 21), '')
FROM (SELECT s.* FROM unnest(%(ids)b::bigint[]) g (id),
                      LATERAL (SELECT * FROM built_sentences s WHERE s.id = g.id OFFSET 0) s) s;

-- name: sums
-- How often each word occurs in each group of sentences.
SELECT string_agg(int4send(label), ''), string_agg(int4send(word), ''), string_agg(int4send(count), '')
FROM (SELECT label, word, count(*)::integer
      FROM (SELECT g.label, unnest(s.words) AS word
            FROM unnest(%(ids)b::bigint[], %(labels)b::integer[]) g (id, label),
                 LATERAL (SELECT words FROM built_sentences s WHERE s.id = g.id OFFSET 0) s) t
      WHERE word > 0 GROUP BY label, word) counted;

-- name: vocabulary
SELECT w.id, w.word, w.pos, w.count
FROM unnest(%(ids)b::integer[]) g (id), LATERAL (SELECT * FROM built_words w WHERE w.id = g.id OFFSET 0) w;

-- name: commonest
-- Content words only.
SELECT id, count FROM built_words WHERE pos IN ('n', 'v', 'a', 'r') AND count > 0
ORDER BY count DESC, word, pos LIMIT %(most)s;

-- name: relations
SELECT id FROM built_relations WHERE counted;

-- name: texts
-- The best formed first, else in the order given. A removed document's sentences are missing.
SELECT s.text
FROM unnest(%(ids)b::bigint[]) WITH ORDINALITY g (id, place),
     LATERAL (SELECT text FROM stored_sentences s WHERE s.id = g.id OFFSET 0) s,
     LATERAL (SELECT grade FROM built_sentences b WHERE b.id = g.id OFFSET 0) b
ORDER BY b.grade, g.place;
