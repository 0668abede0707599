-- Paraphrases of a target in context, through the functions behind those that users call.
-- `id`, `profile`, `in_space` and `counted` come from ctxdb.core.profile.

-- name: ranked
SELECT * FROM ranked_words(
    profile_of(%(id)s, %(profile)s::jsonb), %(context)s::text[], %(method)s, %(candidates)s::text[], %(space)s,
    %(weight)s, %(wordnet)s, %(top)s::integer, %(in_space)s::jsonb, %(counted)s::jsonb);

-- name: shares
SELECT word, feature, share
FROM ranked_by_blend(profile_of(%(id)s, %(profile)s::jsonb), %(context)s::text[], %(candidates)s::text[],
                     %(wordnet)s, %(top)s::integer, %(counted)s::jsonb),
     unnest(names, shares) term (feature, share)
WHERE share <> 0 ORDER BY share DESC;

-- name: carriers
SELECT word, relation, context, context_pos, close
FROM carriers_of(profile_of(%(id)s, %(profile)s::jsonb), %(context)s::text[], %(candidates)s::text[]);

-- name: close_contexts
-- What a candidate's `uses` counts: for each link, the context word and its near neighbours.
SELECT slot.relation, close.id
FROM (SELECT profile_of(%(id)s, %(profile)s::jsonb) OFFSET 0) word (target),
     blend_context(%(id)s, %(context)s::text[], 1) here,
     context_slots(target, here.relations, here.linked) slot,
     LATERAL (SELECT slot.other UNION SELECT id FROM unnest(slot.contexts, slot.close) c (id, close) WHERE close) close (id);

-- name: evidence
-- For fitting the weights.
SELECT coalesce(g.given, e.word), e.in_wordnet, e.from_corpus, e.names, e.features
FROM blend_evidence(profile_of(%(id)s), %(context)s::text[],
                    CASE WHEN %(candidates)s::text[] IS NOT NULL
                         THEN ARRAY(SELECT word FROM given_words(%(candidates)s::text[], %(pos)s)) END, true) e
LEFT JOIN given_words(%(candidates)s::text[], %(pos)s) g USING (word)
WHERE e.word_id IS DISTINCT FROM %(id)s AND (e.count > 0 OR e.in_wordnet)
  AND (%(candidates)s::text[] IS NOT NULL OR NOT e.opposed OR %(opposites)s);
