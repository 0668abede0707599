-- The words that could stand for a word in a context, best first.

-- Each given candidate as the corpus or WordNet spells its lemma.
CREATE OR REPLACE FUNCTION given_words(candidates text[], letter text)
RETURNS TABLE (given text, word text, word_id integer) LANGUAGE sql STABLE AS $$
    SELECT c.given, coalesce(w.word, folded_spelling(c.given) COLLATE "C") COLLATE "default", w.id
    FROM unnest(candidates) c (given)
    LEFT JOIN LATERAL (SELECT * FROM built_words w WHERE w.id = (SELECT find_word(c.given, letter)) OFFSET 0) w ON true
$$;

-- The triples that each word shares with the strongest components, or has with a context word itself.
CREATE OR REPLACE FUNCTION support(target integer, context text[], words integer[])
RETURNS TABLE (word_id integer, relation_id integer, context_id integer, count bigint, product float8, close boolean)
LANGUAGE sql STABLE AS $$
    SELECT w.id, p.relation_id, x.context, v.counts[x.place]::bigint, x.weight * v.pmis[x.place]::float8, x.close
    FROM (SELECT p.*, s.* FROM context_pairs(context, 'syntax') p, strongest_components(target, p.relation_id, p.word_id) s
          WHERE (SELECT pos FROM built_words WHERE id = p.word_id) <> 'f' OFFSET 0) p,
         unnest(words) w (id),
         triples_of(w.id, p.relation_id) v,
         LATERAL (SELECT *, width_bucket(context, v.contexts) AS place
                  FROM (SELECT unnest(p.contexts), unnest(p.weights), unnest(p.close)
                        UNION ALL
                        SELECT p.word_id, 0, true WHERE p.word_id <> ALL (coalesce(p.contexts, '{}'))) x (context, weight, close)
                  OFFSET 0) x
    WHERE v.contexts[x.place] = x.context
$$;

CREATE OR REPLACE FUNCTION ranked_words(
    target integer, context text[], method text, candidates text[], space text, weight text, wordnet boolean, top integer)
RETURNS TABLE (word text, pos text, score float8, uses bigint, count bigint, source text, contextualised boolean)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET jit = off AS $$
#variable_conflict use_column
DECLARE
    t built_words := (SELECT w FROM built_words w WHERE w.id = target);
BEGIN
    IF t.id IS NULL THEN
        RETURN;
    ELSIF method IS DISTINCT FROM 'blend' THEN
        RETURN QUERY
        WITH given AS MATERIALIZED (SELECT * FROM given_words(candidates, t.pos)),
        scores AS MATERIALIZED (
            SELECT * FROM dot_products(
                t.id, context, CASE WHEN candidates IS NOT NULL THEN ARRAY(SELECT coalesce(g.word_id, 0) FROM given g) END,
                method, space, weight)
        ), best AS MATERIALIZED (
            SELECT * FROM (
                SELECT g.given, s.*, (SELECT w.count FROM built_words w WHERE w.id = s.word_id) AS count
                FROM given g JOIN scores s ON s.word_id = coalesce(g.word_id, 0)
                UNION ALL
                (SELECT w.word COLLATE "default", s.*, w.count
                 FROM (SELECT * FROM scores s WHERE candidates IS NULL AND s.score > 0 ORDER BY s.score DESC) s,
                      LATERAL (SELECT * FROM built_words w WHERE w.id = s.word_id OFFSET 0) w
                 WHERE w.pos = t.pos AND w.id <> t.id
                 ORDER BY s.score DESC FETCH FIRST (coalesce(top, 2147483647)) ROWS WITH TIES)
            ) r ORDER BY r.score DESC, md5(r.given) LIMIT top
        ), used AS (
            SELECT s.word_id, sum(s.count)::bigint AS uses
            FROM support(t.id, CASE WHEN method <> 'none' THEN context END, ARRAY(SELECT DISTINCT b.word_id FROM best b)) s
            WHERE s.close GROUP BY 1
        )
        SELECT b.given, t.pos COLLATE "default", b.score,
               coalesce(CASE WHEN method = 'none' OR b.basic THEN b.count ELSE u.uses END, 0), coalesce(b.count, 0),
               CASE WHEN b.count > 0 THEN 'corpus' END, method <> 'none' AND NOT b.basic
        FROM best b LEFT JOIN used u USING (word_id)
        ORDER BY b.score DESC, md5(b.given);
    ELSIF (space, weight) IS DISTINCT FROM ('syntax', 'pmi') THEN
        RAISE invalid_parameter_value USING MESSAGE = 'space and weight go with the methods none, strict and similarity';
    ELSIF candidates IS NULL THEN
        RETURN QUERY
        SELECT b.word, t.pos COLLATE "default", b.score, b.uses, b.count, b.source, b.contextualised
        FROM blend('proposals', t.id, context, NULL, wordnet, least(greatest(24, top), 1000)) b
        WHERE b.offered ORDER BY b.score DESC, md5(b.word) LIMIT top;
    ELSE
        -- The target itself, and a word that nothing is known of, come last.
        RETURN QUERY
        WITH given AS MATERIALIZED (SELECT * FROM given_words(candidates, t.pos))
        SELECT g.given, t.pos COLLATE "default", CASE WHEN b.word_id = t.id OR b.source IS NULL THEN 0 ELSE b.score END,
               b.uses, b.count, b.source, b.contextualised
        FROM given g JOIN blend('candidates', t.id, context, ARRAY(SELECT g.word FROM given g), wordnet) b USING (word)
        ORDER BY 3 DESC, md5(g.given) LIMIT top;
    END IF;
END $$;

CREATE OR REPLACE FUNCTION paraphrases(
    word text, pos text, context text[] DEFAULT '{}', method text DEFAULT 'blend', candidates text[] DEFAULT NULL,
    space text DEFAULT 'syntax', weight text DEFAULT 'pmi', wordnet boolean DEFAULT true, top integer DEFAULT NULL)
RETURNS TABLE (word text, pos text, score float8, uses bigint, count bigint, source text, contextualised boolean)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT * FROM ranked_words(find_word($1, $2), context, method, candidates, space, weight, wordnet, top)
$$;
COMMENT ON FUNCTION paraphrases IS
    'Paraphrases of a word in a context such as ARRAY[''obj:tax''], from the whole vocabulary or among candidates.';

CREATE OR REPLACE FUNCTION blend_shares(
    word text, pos text, context text[] DEFAULT '{}', candidates text[] DEFAULT NULL, wordnet boolean DEFAULT true,
    top integer DEFAULT NULL)
RETURNS TABLE (word text, feature text, value float8, share float8)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    WITH t AS MATERIALIZED (SELECT * FROM built_words WHERE id = (SELECT find_word($1, $2))),
    given AS MATERIALIZED (SELECT g.* FROM t, given_words(candidates, t.pos) g)
    SELECT coalesce(g.given, b.word), f.feature, b.features[f.position], b.shares[f.position]
    FROM (SELECT * FROM blend('proposals', (SELECT id FROM t), context, NULL, wordnet, least(greatest(24, top), 1000))
          WHERE candidates IS NULL AND offered
          UNION ALL
          SELECT * FROM blend('candidates', (SELECT id FROM t), context, ARRAY(SELECT word FROM given), wordnet)
          WHERE candidates IS NOT NULL AND source IS NOT NULL AND word_id IS DISTINCT FROM (SELECT id FROM t)) b
    LEFT JOIN given g USING (word)
    JOIN blend_features f ON b.shares[f.position] <> 0
    ORDER BY b.score DESC, 1, 4 DESC
$$;
COMMENT ON FUNCTION blend_shares IS 'Each feature''s value for each candidate, and its share of the score in log-odds.';

CREATE OR REPLACE FUNCTION carriers(word text, pos text, context text[], candidates text[])
RETURNS TABLE (word text, relation text, context text, context_pos text, count bigint, product float8, close boolean)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    WITH t AS MATERIALIZED (SELECT * FROM built_words WHERE id = (SELECT find_word($1, $2))),
    given AS MATERIALIZED (SELECT g.* FROM t, given_words(candidates, t.pos) g)
    SELECT g.given, r.name, c.word, c.pos, s.count, s.product, s.close
    FROM given g
    JOIN support((SELECT id FROM t), $3, ARRAY(SELECT DISTINCT word_id FROM given)) s USING (word_id)
    JOIN built_relations r ON r.id = s.relation_id,
    LATERAL (SELECT * FROM built_words WHERE id = s.context_id OFFSET 0) c
    ORDER BY g.given, s.close DESC, s.product * ln(1 + s.count) DESC, s.count DESC, c.word
$$;
COMMENT ON FUNCTION carriers IS
    'The contexts that each candidate shares with the contextualised vector. The counts of the close ones add up to `uses`.';
