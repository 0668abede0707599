-- Weighing the evidence:
--
--     score = 1 / (1 + exp(-(bias + Σ weight · (feature - centre))))
--
-- Where WordNet lacks either word, its silence is no evidence: the model without WordNet scores the pair.

CREATE OR REPLACE VIEW blend_weights AS
SELECT m.task, m.wordnet, m.pos, f.feature, m.weights[f.position] AS weight, m.centres[f.position] AS centre, m.bias
FROM blend_models m, blend_features f WHERE m.weights[f.position] <> 0;
COMMENT ON VIEW blend_weights IS 'The fitted weights of `blend`, for proposals, for given candidates and for the thesaurus.';

-- Whether the corpus says enough to hold two words alike. The likeness of words seen a few times is
-- chance, so the rarer of the two sets the bar.
CREATE OR REPLACE FUNCTION vouched(target_count bigint, count bigint, uses bigint, likeness real)
RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT count > 0 AND likeness * sqrt(least(target_count, count)::float8) >= CASE WHEN uses > 0 THEN 0.9 ELSE 1.5 END
$$;

-- `shares` are the terms of the sum. `offered` is false for what a list of proposals must not hold: an
-- opposite, a second spelling, a word that neither WordNet nor enough of the corpus vouches for, or one that
-- is hardly seen in this context while the context points to another sense.
CREATE OR REPLACE FUNCTION blend(
    task text, target integer, context text[], candidates text[], wordnet boolean,
    breadth integer DEFAULT 24, candidate_pos text DEFAULT NULL)
RETURNS TABLE (word text, word_id integer, score float8, uses bigint, count bigint, source text,
               contextualised boolean, offered boolean, features real[], shares float8[])
LANGUAGE plpgsql STABLE ROWS 50 SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    t built_words := (SELECT w FROM built_words w WHERE w.id = target);
    letter text := CASE WHEN t.pos IN ('v', 'a', 'r') THEN t.pos ELSE 'n' END;
    with_it blend_models := (SELECT m FROM blend_models m WHERE m.task = blend.task AND m.wordnet AND m.pos = letter);
    without blend_models := (SELECT m FROM blend_models m WHERE m.task = blend.task AND NOT m.wordnet AND m.pos = letter);
BEGIN
    IF t.id IS NULL THEN RETURN; END IF;
    RETURN QUERY
    SELECT e.word, e.word_id, s.score, coalesce(e.uses, e.count), e.count,
           CASE WHEN e.linked AND (v.vouched OR e.uses > 0) THEN 'both'
                WHEN e.linked OR e.count = 0 AND e.in_wordnet THEN 'wordnet' WHEN e.count > 0 THEN 'corpus' END,
           e.contextualised,
           NOT e.opposed AND (e.linked OR v.vouched)
           AND (coalesce(e.uses, e.count) > 1 OR CASE WHEN e.linked THEN e.gain > -0.7 ELSE max(e.gain) OVER () < 1.5 END)
           AND row_number() OVER (PARTITION BY spelling_key(e.word) ORDER BY s.score DESC, e.word) = 1,
           e.features, s.shares
    FROM blend_evidence(target, context, candidates, wordnet, breadth, candidate_pos) e,
         LATERAL (SELECT CASE WHEN e.in_wordnet THEN with_it ELSE without END AS m OFFSET 0) chosen,
         LATERAL (SELECT array_agg(x.share) AS shares, 1 / (1 + exp(-least(greatest((m).bias + sum(x.share), -50), 50))) AS score
                  FROM (SELECT unnest((m).weights) * (unnest(e.features) - unnest((m).centres)) AS share) x) s,
         LATERAL (SELECT vouched(t.count, e.count, coalesce(e.uses, e.count), e.features[1]) AS vouched) v;
END $$;

-- The thesaurus is the same evidence without a context, under weights of its own.
CREATE OR REPLACE FUNCTION thesaurus(word text, pos text DEFAULT NULL, top integer DEFAULT 10, wordnet boolean DEFAULT true)
RETURNS TABLE (word text, pos text, similarity float8, count bigint, source text)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT b.word, t.pos COLLATE "default", b.score, b.count, b.source
    FROM built_words t, blend('thesaurus', t.id, '{}', NULL, wordnet, least(greatest(24, 2 * top::bigint), 1000)::integer) b
    WHERE t.id = (SELECT find_word($1, $2)) AND b.offered
    ORDER BY b.score DESC, b.word LIMIT top
$$;
COMMENT ON FUNCTION thesaurus IS 'The words most like a word, from dense vectors and WordNet; no antonyms.';
