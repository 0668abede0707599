-- Weighing the evidence:
--
--     score = 1 / (1 + exp(-(bias + Σ weight · (feature - centre))))
--
-- Where WordNet lacks either word, its silence is no evidence: the model without WordNet scores the pair.

-- A task's two models, with their weights in the order of these features' names. A name is scored as a noun.
CREATE OR REPLACE FUNCTION blend_model(of_task text, letter text, names text[])
RETURNS TABLE (wordnet boolean, bias float8, weights float8[], centres float8[]) LANGUAGE sql STABLE AS $$
    SELECT model.wordnet, max(fitted.bias), array_agg(coalesce(fitted.weight, 0) ORDER BY place),
           array_agg(coalesce(fitted.centre, 0) ORDER BY place)
    FROM (VALUES (true), (false)) model (wordnet)
    CROSS JOIN unnest(names) WITH ORDINALITY named (feature, place)
    LEFT JOIN (SELECT * FROM blend_weights
               WHERE task = of_task AND pos = CASE WHEN letter IN ('v', 'a', 'r') THEN letter ELSE 'n' END) fitted
         USING (wordnet, feature)
    GROUP BY model.wordnet
$$;

-- Whether the corpus says enough to hold two words alike. The likeness of words seen n times is about 1 / √n by
-- chance, so the rarer of the two sets the bar; it is lower for a word that was seen in this context.
CREATE OR REPLACE FUNCTION vouched(target_count bigint, count bigint, uses bigint, likeness real)
RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT count > 0 AND likeness * sqrt(least(target_count, count)::float8) >= CASE WHEN uses > 0 THEN 0.9 ELSE 1.5 END
$$;

-- How many to propose from each source for a list of `top`: no fewer than the weights were fitted with, and no
-- more than either source has.
CREATE OR REPLACE FUNCTION blend_breadth(top bigint) RETURNS integer LANGUAGE sql IMMUTABLE AS $$
    SELECT least(greatest(24, top), 1000)::integer
$$;

-- `shares` are the terms of the sum. `offered` is false for what a list of proposals must not hold: an opposite, a
-- second spelling, a word that neither WordNet nor enough of the corpus vouches for, or one that is hardly seen in
-- this context while the context points to another sense. That is so if it halves the chance of the word's link
-- (ln ½ = -0.7), or, for a word with no link, if it makes some other word's 4.5 times as likely (ln 4.5 = 1.5).
CREATE OR REPLACE FUNCTION blend(
    task text, target word_profiles, context text[], candidates text[], wordnet boolean,
    breadth integer DEFAULT 24, candidate_pos text DEFAULT NULL, counted jsonb DEFAULT NULL)
RETURNS TABLE (word text, word_id integer, score float8, uses bigint, count bigint, source text,
               contextualised boolean, offered boolean, names text[], features real[], shares float8[])
LANGUAGE plpgsql STABLE ROWS 50 SET plan_cache_mode = force_generic_plan SET jit = off AS $$
#variable_conflict use_column
BEGIN
    IF target.id IS NULL THEN RETURN; END IF;
    RETURN QUERY
    WITH evidence AS MATERIALIZED (
        SELECT * FROM blend_evidence(target, context, candidates, blend.wordnet, breadth, candidate_pos, counted)
    ), models AS MATERIALIZED (
        SELECT model.* FROM (SELECT names FROM evidence LIMIT 1) any_row, blend_model(task, target.pos, names) model
    )
    SELECT word, word_id, score, coalesce(uses, count), count,
           CASE WHEN linked AND (vouched OR uses > 0) THEN 'both'
                WHEN linked OR count = 0 AND in_wordnet THEN 'wordnet' WHEN count > 0 THEN 'corpus' END,
           contextualised,
           NOT opposed AND (linked OR vouched)
           AND (coalesce(uses, count) > 1 OR CASE WHEN linked THEN gain > -0.7 ELSE max(gain) OVER () < 1.5 END)
           AND row_number() OVER (PARTITION BY spelling_key(word) ORDER BY score DESC, word) = 1,
           names, features, shares
    FROM evidence JOIN models ON models.wordnet = evidence.in_wordnet,
         LATERAL (SELECT array_agg(share) AS shares,
                         1 / (1 + exp(-least(greatest(bias + sum(share), -50), 50))) AS score  -- against overflow
                  FROM (SELECT unnest(weights) * (unnest(features) - unnest(centres)) AS share) term) weighed,
         vouched(target.count, count, coalesce(uses, count), features[array_position(names, 'likeness')]);
END $$;

-- The thesaurus is the same evidence without a context, under weights of its own. Twice `top` are proposed,
-- since those weights order the words otherwise than their sources do.
CREATE OR REPLACE FUNCTION similar_words(target word_profiles, top integer, wordnet boolean)
RETURNS TABLE (word text, pos text, similarity float8, count bigint, source text) LANGUAGE sql STABLE AS $$
    SELECT word, target.pos, score, count, source
    FROM blend('thesaurus', target, '{}', NULL, wordnet, blend_breadth(2 * top::bigint))
    WHERE offered ORDER BY score DESC, word LIMIT top
$$;

CREATE OR REPLACE FUNCTION thesaurus(word text, pos text DEFAULT NULL, top integer DEFAULT 10, wordnet boolean DEFAULT true)
RETURNS TABLE (word text, pos text, similarity float8, count bigint, source text)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT found.* FROM (SELECT profile_of(find_word($1, $2)) OFFSET 0) word (target), similar_words(target, top, wordnet) found
$$;
COMMENT ON FUNCTION thesaurus(text, text, integer, boolean) IS
    'The words most like a word, from dense vectors and WordNet; no antonyms.';
