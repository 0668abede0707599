-- Thater, Fürstenau and Pinkal (2011). For each context pair (r_c, w_c), a component (r, w') of the
-- word's basic vector is multiplied by
--
--     none:        1
--     strict:      1             if r = r_c and w' = w_c, else 0
--     similarity:  sim(w_c, w')  if r = r_c, else 0
--
-- and the vectors of all pairs are added. A candidate's score is the dot product with its basic vector.

CREATE OR REPLACE FUNCTION check_model(method text, space text, weight text)
RETURNS void LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
BEGIN
    IF (method IN ('none', 'strict', 'similarity') AND weight IN ('pmi', 'count')) IS NOT TRUE THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            'no model has method %L and weight %L: the methods are none, strict, similarity and (for paraphrases) '
            'blend; the weights pmi and count', method, weight);
    ELSIF (SELECT s.settings -> 'spaces' ? space FROM built_state s) IS NOT TRUE THEN
        RAISE invalid_parameter_value USING MESSAGE = format('the space %L is not built', space),
            HINT = format('Run `ctxdb build --corpus %s --space %s`.', current_schema(), space);
    END IF;
END $$;

-- The part of a word's basic vector in one relation.
CREATE OR REPLACE FUNCTION basic_vector(word integer, relation integer, in_space text, weighting text)
RETURNS TABLE (context_id integer, value float8) LANGUAGE sql STABLE AS $$
    SELECT t.context, CASE weighting WHEN 'pmi' THEN t.pmi::float8 ELSE t.count END
    FROM (SELECT unnest(v.contexts) AS context, unnest(v.counts) AS count, unnest(v.pmis) AS pmi
          FROM built_vectors v WHERE (v.word_id, v.relation_id, v.space) = (word, relation, in_space)) t
    WHERE t.count >= (SELECT (settings -> 'min_count')::integer FROM built_state)
      AND t.pmi >= (SELECT (settings -> 'min_pmi')::float8 FROM built_state)
$$;

-- The pairs (r_c, w_c) of a context in one space. `window` takes the content words within five words
-- where the context says which those are.
CREATE OR REPLACE FUNCTION context_pairs(context text[], in_space text)
RETURNS TABLE (relation_id integer, word_id integer) LANGUAGE sql STABLE AS $$
    WITH entries AS (SELECT * FROM read_context(
        ARRAY(SELECT e FROM unnest(context) e WHERE in_space = 'window' OR e !~ '^[+-]?[0-9]+:')))
    SELECT CASE in_space WHEN 'syntax' THEN e.relation_id ELSE 0 END, e.word_id
    FROM entries e WHERE e.place IS NULL AND NOT EXISTS (SELECT FROM entries WHERE place IS NOT NULL)
    UNION ALL
    SELECT 0, e.word_id
    FROM (SELECT word_id, row_number() OVER (PARTITION BY place > 0 ORDER BY abs(place)) AS distance
          FROM entries WHERE place <> 0 AND word_id IS DISTINCT FROM 0) e
    WHERE e.distance <= 5 AND (SELECT w.pos FROM built_words w WHERE w.id = e.word_id) IN ('n', 'v', 'a', 'r')
$$;

-- `basic` is true where the context was of no use, and the basic vector stands in.
CREATE OR REPLACE FUNCTION context_vector(word integer, context text[], method text, in_space text, weighting text)
RETURNS TABLE (relation_id integer, context_id integer, value float8, basic boolean)
LANGUAGE plpgsql STABLE ROWS 1000
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_mergejoin = off AS $$
BEGIN
    PERFORM check_model(method, in_space, weighting);
    IF method <> 'none' THEN
        RETURN QUERY
        SELECT p.relation_id, c.context_id, sum(c.value), false
        FROM context_pairs(context, in_space) p,
        LATERAL (
            SELECT t.id AS context_id, sum(t.value) * sum(t.factor) AS value
            FROM (SELECT b.context_id, b.value, NULL FROM basic_vector(word, p.relation_id, in_space, weighting) b
                  UNION ALL
                  SELECT p.word_id, NULL, 1
                  UNION ALL
                  SELECT unnest(n.neighbours), NULL, unnest(n.similarities)::float8 FROM built_neighbours n
                  WHERE (n.word_id, n.space) = (p.word_id, in_space) AND method = 'similarity') t (id, value, factor)
            GROUP BY t.id
        ) c
        WHERE c.value <> 0
        GROUP BY 1, 2;
        IF FOUND THEN RETURN; END IF;
    END IF;
    RETURN QUERY
    SELECT v.relation_id, b.context_id, b.value, method <> 'none'
    FROM built_vectors v, basic_vector(word, v.relation_id, in_space, weighting) b
    WHERE v.word_id = word AND v.space = in_space;
END $$;

CREATE OR REPLACE FUNCTION contextualize(
    word text, pos text, context text[] DEFAULT '{}',
    method text DEFAULT 'similarity', space text DEFAULT 'syntax', weight text DEFAULT 'pmi')
RETURNS TABLE (relation text, context text, context_pos text, weight float8)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT coalesce(r.name, space), w.word, w.pos, v.value
    FROM context_vector(find_word(word, pos), $3, method, space, $6) v
    LEFT JOIN built_relations r ON r.id = v.relation_id,
    LATERAL (SELECT * FROM built_words w WHERE w.id = v.context_id OFFSET 0) w
    ORDER BY 4 DESC, 1, 2, 3
$$;
COMMENT ON FUNCTION contextualize IS
    'A word''s vector in a context such as ARRAY[''obj:tax'']; its basic vector where the context is of no use.';

-- The dot products with the given words, or else with every word that shares a component.
CREATE OR REPLACE FUNCTION dot_products(
    word integer, context text[], candidates integer[], method text, in_space text, weighting text)
RETURNS TABLE (word_id integer, score float8, basic boolean)
LANGUAGE plpgsql STABLE ROWS 100
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_sort = off AS $$
DECLARE
    relations integer[]; contexts integer[]; weights float8[];
BEGIN
    SELECT array_agg(v.relation_id), array_agg(v.context_id), array_agg(v.value),
           coalesce(bool_or(v.basic), method <> 'none')
    INTO relations, contexts, weights, basic
    FROM context_vector(word, context, method, in_space, weighting) v;

    IF candidates IS NULL THEN
        -- PMI is symmetric: the words that have the component (r, w') are the contexts of w' under r's inverse.
        RETURN QUERY
        SELECT b.context_id, sum(v.value * b.value), basic
        FROM unnest(relations, contexts, weights) v (relation, context, value),
             basic_vector(v.context, -v.relation, in_space, weighting) b
        GROUP BY 1;
    ELSE
        RETURN QUERY
        WITH parts AS (
            SELECT p.* FROM
            (SELECT v.relation, array_agg(v.context) AS contexts, array_agg(v.value) AS weights
             FROM unnest(relations, contexts, weights) v (relation, context, value) GROUP BY 1) r,
            relation_products(r.relation, r.contexts, r.weights, candidates, in_space, weighting) p
        )
        SELECT t.id, sum(t.product), basic
        FROM (TABLE parts UNION ALL SELECT unnest(candidates), 0) t (id, product) GROUP BY 1;
    END IF;
END $$;

-- The share of one relation in each candidate's dot product: a hash join with the candidates' vectors.
CREATE OR REPLACE FUNCTION relation_products(
    relation integer, contexts integer[], weights float8[], candidates integer[], in_space text, weighting text)
RETURNS TABLE (word_id integer, product float8)
LANGUAGE plpgsql STABLE ROWS 30 SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan
SET enable_mergejoin = off SET enable_sort = off AS $$
BEGIN
    RETURN QUERY
    SELECT b.id, sum(b.value * v.value)
    FROM (SELECT c.id, b.* FROM (SELECT DISTINCT unnest(candidates) AS id) c,
                                basic_vector(c.id, relation, in_space, weighting) b OFFSET 0) b
    JOIN unnest(contexts, weights) v (context, value) ON v.context = b.context_id
    GROUP BY 1;
END $$;
