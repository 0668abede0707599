-- The corpus's side of `neural`: blend's proposals, and its evidence for any word, under one set of weights.
-- `id` and `profile` come from ctxdb.core.profile; an `id` of 0 is a target that the corpus lacks.

-- name: proposed
SELECT word, spelling_key(word), word_id, count, score, uses, source, names, features
FROM blend('proposals', profile_of(%(id)s, %(profile)s::jsonb), %(context)s::text[], NULL, %(wordnet)s, blend_breadth(%(top)s))
WHERE offered ORDER BY score DESC, word LIMIT %(most)s;

-- name: given
SELECT given.word, spelling_key(given.word), known.id, coalesce(known.count, 0),
       score, uses, source, names, features
FROM unnest(%(candidates)s::text[]) given (word)
LEFT JOIN LATERAL (SELECT id, count FROM built_words
                   WHERE word = given.word COLLATE "C" AND pos = %(pos)s OFFSET 0) known ON true
FULL JOIN blend('proposals', profile_of(%(id)s, %(profile)s::jsonb), %(context)s::text[], %(candidates)s::text[],
                %(wordnet)s, candidate_pos => %(pos)s) blended ON blended.word = given.word;

-- name: spelling_key
SELECT spelling_key(%(word)s);
