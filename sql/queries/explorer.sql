-- What the explorer looks up besides its questions.

-- name: words
-- Every reading of these lemmas, the commonest last.
SELECT id, word, pos, count FROM built_words
WHERE word = ANY (%(words)s::text[]) AND count > 0 ORDER BY count, pos;
