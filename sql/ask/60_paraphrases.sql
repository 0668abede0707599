-- The words that could stand for a word in a context, best first.

-- Each given candidate as the corpus or WordNet spells its lemma; one with a profile in `counted` stays as it is.
CREATE OR REPLACE FUNCTION given_words(candidates text[], letter text, counted jsonb DEFAULT NULL)
RETURNS TABLE (given text, word text, word_id integer) LANGUAGE sql STABLE AS $$
    SELECT c.given, coalesce(w.word, folded_spelling(c.given) COLLATE "C") COLLATE "default",
           coalesce((counted -> c.given ->> 'id')::integer, w.id)
    FROM unnest(candidates) c (given)
    LEFT JOIN LATERAL (SELECT * FROM built_words w
                       WHERE counted -> c.given IS NULL AND w.id = (SELECT find_word(c.given, letter)) OFFSET 0) w ON true
$$;

-- The triples that each word shares with the strongest components, or has with a context word itself.
CREATE OR REPLACE FUNCTION support(target word_profiles, context text[], words integer[])
RETURNS TABLE (word_id integer, relation_id integer, context_id integer, count bigint, product float8, close boolean)
LANGUAGE sql STABLE AS $$
    SELECT word.id, slot.relation_id, component.context, own.counts[place]::bigint,
           component.weight * own.pmis[place]::float8, component.close
    FROM (SELECT * FROM context_pairs(context, 'syntax') pair,
                        strongest_components(target.id, pair.relation_id, pair.word_id, target.triples)
          WHERE (SELECT pos FROM built_words WHERE id = pair.word_id) <> 'f' OFFSET 0) slot,
         unnest(words) word (id),
         triples_of(word.id, slot.relation_id) own,
         LATERAL (SELECT *, width_bucket(context, own.contexts) AS place
                  FROM (SELECT unnest(slot.contexts), unnest(slot.weights), unnest(slot.close)
                        UNION ALL
                        SELECT slot.word_id, 0, true WHERE slot.word_id <> ALL (coalesce(slot.contexts, '{}'))
                       ) component (context, weight, close)
                  OFFSET 0) component
    WHERE own.contexts[place] = component.context
$$;

-- The paper's ranking. `in_space` are the target's triples in `space`, if they are not the stored ones.
-- Here and below a hash breaks ties, so that neither the alphabet nor the given order helps a word.
CREATE OR REPLACE FUNCTION ranked_by_product(
    target word_profiles, context text[], method text, candidates text[], space text, weight text, top integer,
    in_space jsonb, counted jsonb)
RETURNS TABLE (word text, pos text, score float8, uses bigint, count bigint, source text, contextualised boolean,
               word_id integer)
LANGUAGE sql STABLE AS $$
    WITH given AS MATERIALIZED (SELECT * FROM given_words(candidates, target.pos, counted)),
    scores AS MATERIALIZED (
        SELECT * FROM dot_products(
            target.id, context, CASE WHEN candidates IS NOT NULL THEN ARRAY(SELECT coalesce(word_id, 0) FROM given) END,
            method, space, weight, in_space,
            (SELECT jsonb_object_agg(value ->> 'id', value -> 'triples') FROM jsonb_each(counted)))
    ), best AS MATERIALIZED (
        SELECT * FROM (
            SELECT given.given, scores.*, (SELECT count FROM built_words WHERE id = scores.word_id) AS count
            FROM given JOIN scores ON scores.word_id = coalesce(given.word_id, 0)
            UNION ALL
            (SELECT known.word COLLATE "default", sorted.*, known.count
             FROM (SELECT * FROM scores WHERE candidates IS NULL AND score > 0 ORDER BY score DESC) sorted,
                  LATERAL (SELECT * FROM built_words WHERE id = sorted.word_id OFFSET 0) known
             WHERE known.pos = target.pos AND may_propose(target, known.id)
             ORDER BY score DESC FETCH FIRST (coalesce(top, 2147483647)) ROWS WITH TIES)
        ) scored ORDER BY score DESC, md5(given) LIMIT top
    ), used AS (
        SELECT word_id, sum(count)::bigint AS uses
        FROM support(target, CASE WHEN method <> 'none' THEN context END, ARRAY(SELECT DISTINCT word_id FROM best))
        WHERE close GROUP BY 1
    )
    SELECT given, target.pos, score,
           coalesce(CASE WHEN method = 'none' OR basic THEN count ELSE uses END, 0), coalesce(count, 0),
           CASE WHEN count > 0 THEN 'corpus' END, method <> 'none' AND NOT basic, word_id
    FROM best LEFT JOIN used USING (word_id)
    ORDER BY score DESC, md5(given)
$$;

-- Blend's rows for the proposals that it offers, or for the candidates as they were given. Of those, the target
-- itself and a word that nothing is known of score 0, and have no shares.
CREATE OR REPLACE FUNCTION ranked_by_blend(
    target word_profiles, context text[], candidates text[], wordnet boolean, top integer, counted jsonb DEFAULT NULL)
RETURNS TABLE (word text, word_id integer, score float8, uses bigint, count bigint, source text, contextualised boolean,
               names text[], features real[], shares float8[])
LANGUAGE plpgsql STABLE ROWS 50 SET plan_cache_mode = force_generic_plan SET jit = off AS $$
#variable_conflict use_column
BEGIN
    IF candidates IS NULL THEN
        RETURN QUERY
        SELECT word, word_id, score, uses, count, source, contextualised, names, features, shares
        FROM blend('proposals', target, context, NULL, wordnet, blend_breadth(top))
        WHERE offered;
    ELSE
        RETURN QUERY
        WITH given AS MATERIALIZED (SELECT given, word FROM given_words(candidates, target.pos, counted))
        SELECT given, word_id, CASE WHEN scored THEN score ELSE 0 END, uses, count, source, contextualised,
               names, features, CASE WHEN scored THEN shares END
        FROM given
        JOIN blend('candidates', target, context, ARRAY(SELECT word FROM given), wordnet, counted => counted) USING (word),
        LATERAL (SELECT word <> target.word AND source IS NOT NULL AS scored) known;
    END IF;
END $$;

CREATE OR REPLACE FUNCTION ranked_words(
    target word_profiles, context text[], method text, candidates text[], space text, weight text, wordnet boolean,
    top integer, in_space jsonb DEFAULT NULL, counted jsonb DEFAULT NULL)
RETURNS TABLE (word text, pos text, score float8, uses bigint, count bigint, source text, contextualised boolean,
               word_id integer)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan SET jit = off AS $$
#variable_conflict use_column
BEGIN
    IF target.id IS NULL THEN
        RETURN;
    ELSIF method IS DISTINCT FROM 'blend' THEN
        RETURN QUERY
        SELECT * FROM ranked_by_product(target, context, method, candidates, space, weight, top, in_space, counted);
    ELSIF (space, weight) IS DISTINCT FROM ('syntax', 'pmi') THEN
        RAISE invalid_parameter_value USING MESSAGE = 'space and weight go with the methods none, strict and similarity';
    ELSE
        RETURN QUERY
        SELECT word, target.pos, score, uses, count, source, contextualised, word_id
        FROM ranked_by_blend(target, context, candidates, wordnet, top, counted)
        ORDER BY score DESC, md5(word) LIMIT top;
    END IF;
END $$;

CREATE OR REPLACE FUNCTION paraphrases(
    word text, pos text, context text[] DEFAULT '{}', method text DEFAULT 'blend', candidates text[] DEFAULT NULL,
    space text DEFAULT 'syntax', weight text DEFAULT 'pmi', wordnet boolean DEFAULT true, top integer DEFAULT NULL)
RETURNS TABLE (word text, pos text, score float8, uses bigint, count bigint, source text, contextualised boolean)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT r.word, r.pos, r.score, r.uses, r.count, r.source, r.contextualised
    FROM ranked_words(profile_of(find_word($1, $2)), context, method, candidates, space, weight, wordnet, top) r
$$;
COMMENT ON FUNCTION paraphrases(text, text, text[], text, text[], text, text, boolean, integer) IS
    'Paraphrases of a word in a context such as ARRAY[''obj:tax''], from the whole vocabulary or among candidates.';

CREATE OR REPLACE FUNCTION blend_shares(
    word text, pos text, context text[] DEFAULT '{}', candidates text[] DEFAULT NULL, wordnet boolean DEFAULT true,
    top integer DEFAULT NULL)
RETURNS TABLE (word text, feature text, value float8, share float8)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT ranked.word, term.*
    FROM ranked_by_blend(profile_of(find_word($1, $2)), context, candidates, wordnet, top) ranked,
         unnest(names, features, shares) term (feature, value, share)
    WHERE share <> 0
    ORDER BY score DESC, 1, 4 DESC
$$;
COMMENT ON FUNCTION blend_shares(text, text, text[], text[], boolean, integer) IS
    'Each feature''s value for each candidate, and its share of the score in log-odds.';

CREATE OR REPLACE FUNCTION carriers_of(target word_profiles, context text[], candidates text[])
RETURNS TABLE (word text, relation text, context text, context_pos text, count bigint, product float8, close boolean)
LANGUAGE sql STABLE SET jit = off AS $$
    WITH given AS MATERIALIZED (SELECT * FROM given_words(candidates, target.pos))
    SELECT given.given, relation.name, other.word, other.pos, shared.count, shared.product, shared.close
    FROM given
    JOIN support(target, $2, ARRAY(SELECT DISTINCT word_id FROM given)) shared USING (word_id)
    JOIN built_relations relation ON relation.id = shared.relation_id,
    LATERAL (SELECT * FROM built_words WHERE id = shared.context_id OFFSET 0) other
    ORDER BY given.given, shared.close DESC, shared.product * ln(1 + shared.count) DESC, shared.count DESC, other.word
$$;

CREATE OR REPLACE FUNCTION carriers(word text, pos text, context text[], candidates text[])
RETURNS TABLE (word text, relation text, context text, context_pos text, count bigint, product float8, close boolean)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT * FROM carriers_of(profile_of(find_word($1, $2)), $3, candidates)
$$;
COMMENT ON FUNCTION carriers(text, text, text[], text[]) IS
    'The contexts that each candidate shares with the contextualised vector. The counts of the close ones add up to `uses`.';
