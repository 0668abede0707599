-- Paraphrases of a word in context, through the same functions that users call.

-- name: ranked
SELECT word, pos, score, uses, source, contextualised
FROM paraphrases(%(word)s, %(pos)s, %(context)s::text[], method => %(method)s,
                 candidates => %(candidates)s::text[], space => %(space)s, weight => %(weight)s)
LIMIT %(top)s;

-- name: vector
SELECT * FROM contextualize(%(word)s, %(pos)s, %(context)s::text[], %(method)s, %(space)s, %(weight)s);
