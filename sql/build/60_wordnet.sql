-- What ctxdb.build.wordnet reads, and where WordNet's entries and links go.

-- name: words
SELECT word, pos, count, id FROM next_words
WHERE pos IN ('n', 'v', 'a', 'r') AND count > 0 ORDER BY count DESC, word, pos LIMIT %(most)s;

-- name: spellings
-- The likeliest word for each spelling of the words that have dense vectors, and of function words.
SELECT DISTINCT ON (f.form) f.form, w.id, w.pos = 'f', w.count
FROM (SELECT form, word_id, count FROM next_forms UNION ALL SELECT word, id, 0 FROM next_words) f
JOIN next_words w ON w.id = f.word_id
WHERE w.id IN (SELECT word_id FROM next_embeddings UNION ALL SELECT id FROM next_words WHERE pos = 'f' AND count > 1)
ORDER BY f.form, f.count DESC, w.count DESC, w.word, w.pos;

-- name: copy_entries
COPY next_entries FROM STDIN (FORMAT binary);

-- name: copy_senses
COPY next_senses FROM STDIN (FORMAT binary);

-- name: irregular_forms
-- So that "mice" finds "mouse" in a corpus that has only the singular.
INSERT INTO next_forms
SELECT form, word_id, 0 FROM unnest(%(forms)b::text[], %(ids)b::integer[]) i (form, word_id)
WHERE NOT EXISTS (SELECT FROM next_forms f WHERE f.form = i.form);
