-- Paraphrases of a word in context, through the same functions that users call.

-- name: ranked
SELECT * FROM paraphrases(%(word)s, %(pos)s, %(context)s::text[], method => %(method)s, top => %(top)s::integer,
    candidates => %(candidates)s::text[], space => %(space)s, weight => %(weight)s, wordnet => %(wordnet)s);

-- name: shares
SELECT word, feature, share
FROM blend_shares(%(word)s, %(pos)s, %(context)s::text[], %(candidates)s::text[], %(wordnet)s, %(top)s::integer);

-- name: carriers
SELECT word, relation, context, context_pos, close
FROM carriers(%(word)s, %(pos)s, %(context)s::text[], %(candidates)s::text[]);

-- name: evidence
-- For fitting the weights.
SELECT coalesce(g.given, e.word), e.in_wordnet, e.from_corpus, e.names, e.features
FROM blend_evidence(profile_of(%(id)s), %(context)s::text[],
                    CASE WHEN %(candidates)s::text[] IS NOT NULL
                         THEN ARRAY(SELECT word FROM given_words(%(candidates)s::text[], %(pos)s)) END, true) e
LEFT JOIN given_words(%(candidates)s::text[], %(pos)s) g USING (word)
WHERE e.word_id IS DISTINCT FROM %(id)s AND (e.count > 0 OR e.in_wordnet)
  AND (%(candidates)s::text[] IS NOT NULL OR NOT e.opposed OR %(opposites)s);
