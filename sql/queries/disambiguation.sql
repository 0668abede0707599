-- What the corpus knows about WordNet's words.

-- name: paraphrase_scores
-- The scores of paraphrases(..., method => 'similarity'), for candidates that are known to be lemmas.
WITH candidate AS MATERIALIZED (
    SELECT w.id, w.word
    FROM unnest(%(candidates)s::text[]) c,
         LATERAL (SELECT * FROM built_words w WHERE w.word = c AND w.pos = %(pos)s OFFSET 0) w
)
SELECT c.word, s.score
FROM built_words t,
     dot_products(t.id, %(context)s::text[], ARRAY(SELECT id FROM candidate), 'similarity', 'syntax', 'pmi') s
JOIN candidate c ON c.id = s.word_id
WHERE t.word = %(word)s AND t.pos = %(pos)s;

-- name: words
-- For each spelling the lemma with that part of speech (a noun may be a name), or, where none is given,
-- the word that it most often stood for.
SELECT s.place, w.id, w.pos, w.count
FROM unnest(%(spellings)s::text[], %(letters)s::text[]) WITH ORDINALITY s (spelling, letter, place),
LATERAL (
    (SELECT w.id, w.pos, w.count FROM built_words w
     WHERE s.letter <> '' AND w.word = s.spelling AND (w.pos = s.letter OR (w.pos, s.letter) = ('p', 'n'))
       AND w.count > 0
     ORDER BY w.count DESC, w.pos LIMIT 1)
    UNION ALL
    (SELECT w.id, w.pos, w.count
     FROM built_forms f, LATERAL (SELECT * FROM built_words w WHERE w.id = f.word_id OFFSET 0) w
     WHERE s.letter = '' AND f.form = s.spelling
     ORDER BY f.count DESC, w.pos, w.word LIMIT 1)
) w;

-- name: fillers
-- The words seen with `word` in their `relation`, and how often: its contexts under the inverse.
SELECT v.total, substr(array_send(v.contexts), 21), substr(array_send(v.counts), 21)
FROM built_vectors v
WHERE v.space = 'syntax' AND v.word_id = %(word)s
  AND v.relation_id = (SELECT -max(r.id) FROM built_relations r WHERE r.name = %(relation)s);
