-- Thater, Fürstenau and Pinkal (2011). For each context pair (r_c, w_c), a component (r, w') of the
-- word's basic vector is multiplied by
--
--     none:        1
--     strict:      1             if r = r_c and w' = w_c, else 0
--     similarity:  sim(w_c, w')  if r = r_c, else 0
--
-- and the vectors of all pairs are added. A candidate's score is the dot product with its basic vector.
-- `counted` takes the place of the word's stored triples, as in triples_of.

CREATE OR REPLACE FUNCTION check_model(method text, space text, weight text)
RETURNS void LANGUAGE plpgsql STABLE AS $$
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
CREATE OR REPLACE FUNCTION basic_vector(
    word integer, relation integer, in_space text, weighting text, counted jsonb DEFAULT NULL)
RETURNS TABLE (context_id integer, value float8) LANGUAGE sql STABLE AS $$
    SELECT triple.context, CASE weighting WHEN 'pmi' THEN triple.pmi::float8 ELSE triple.count END
    FROM (SELECT unnest(contexts) AS context, unnest(counts) AS count, unnest(pmis) AS pmi
          FROM triples_of(word, relation, in_space, counted)) triple
    WHERE triple.count >= (SELECT (settings -> 'min_count')::integer FROM built_state)
      AND triple.pmi >= (SELECT (settings -> 'min_pmi')::float8 FROM built_state)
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

-- The vector for one pair (r_c, w_c), with each component's factor.
CREATE OR REPLACE FUNCTION pair_vector(
    word integer, relation integer, other integer, method text, in_space text, weighting text, counted jsonb)
RETURNS TABLE (context_id integer, value float8, factor float8) LANGUAGE sql STABLE AS $$
    SELECT basic.context_id, basic.value * weighed.factor, weighed.factor
    FROM (SELECT n.neighbours || '{}'::integer[] AS ids, n.similarities || '{}'::real[] AS similarities
          FROM (SELECT) one
          LEFT JOIN built_neighbours n ON (n.word_id, n.space) = (other, in_space) AND method = 'similarity'
          OFFSET 0) near,
         LATERAL (SELECT * FROM basic_vector(word, relation, in_space, weighting, counted)
                  WHERE near.ids IS NOT NULL OFFSET 0) basic,
         LATERAL (SELECT CASE basic.context_id WHEN other THEN 1
                         ELSE value_at(basic.context_id, near.ids, near.similarities) END::float8 AS factor
                  OFFSET 0) weighed
    WHERE basic.value * weighed.factor <> 0
$$;

-- `basic` is true where the context was of no use, and the basic vector stands in.
CREATE OR REPLACE FUNCTION context_vector(
    word integer, context text[], method text, in_space text, weighting text, counted jsonb DEFAULT NULL)
RETURNS TABLE (relation_id integer, context_id integer, value float8, basic boolean)
LANGUAGE plpgsql STABLE ROWS 1000 SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    PERFORM check_model(method, in_space, weighting);
    IF method <> 'none' THEN
        RETURN QUERY
        SELECT pair.relation_id, component.context_id, sum(component.value), false
        FROM context_pairs(context, in_space) pair,
             pair_vector(word, pair.relation_id, pair.word_id, method, in_space, weighting, counted) component
        GROUP BY 1, 2;
        IF FOUND THEN RETURN; END IF;
    END IF;
    RETURN QUERY
    SELECT relation.id, component.context_id, component.value, method <> 'none'
    FROM (SELECT v.relation_id FROM built_vectors v WHERE counted IS NULL AND v.word_id = word AND v.space = in_space
          UNION ALL
          SELECT jsonb_object_keys(counted)::integer) relation (id),
         basic_vector(word, relation.id, in_space, weighting, counted) component;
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
COMMENT ON FUNCTION contextualize(text, text, text[], text, text, text) IS
    'A word''s vector in a context such as ARRAY[''obj:tax'']; its basic vector where the context is of no use.';

-- The dot products with the given words, or else with every word that shares a component.
-- `counted_candidates` has triples, by id, for candidates that have none stored.
CREATE OR REPLACE FUNCTION dot_products(
    word integer, context text[], candidates integer[], method text, in_space text, weighting text,
    counted jsonb DEFAULT NULL, counted_candidates jsonb DEFAULT NULL)
RETURNS TABLE (word_id integer, score float8, basic boolean)
LANGUAGE plpgsql STABLE ROWS 100 SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    relations integer[]; contexts integer[]; weights float8[];
    min_count integer := (SELECT settings -> 'min_count' FROM built_state);
    min_pmi float8 := (SELECT settings -> 'min_pmi' FROM built_state);
BEGIN
    SELECT array_agg(v.relation_id), array_agg(v.context_id), array_agg(v.value),
           coalesce(bool_or(v.basic), method <> 'none')
    INTO relations, contexts, weights, basic
    FROM context_vector(word, context, method, in_space, weighting, counted) v;

    IF candidates IS NULL THEN
        -- PMI is symmetric: the words that have the component (r, w') are the contexts of w' under r's inverse.
        RETURN QUERY
        SELECT b.context_id, sum(v.value * b.value), basic
        FROM unnest(relations, contexts, weights) v (relation, context, value),
             basic_vector(v.context, -v.relation, in_space, weighting) b
        GROUP BY 1;
        RETURN;
    END IF;

    -- Within a relation both lists of contexts ascend: walk the shorter, and search the longer.
    RETURN QUERY
    WITH parts AS MATERIALIZED (
        SELECT v.relation, array_agg(v.context ORDER BY v.context) AS contexts, array_agg(v.value ORDER BY v.context) AS weights
        FROM unnest(relations, contexts, weights) v (relation, context, value) GROUP BY 1
    )
    SELECT c.id, coalesce(sum(d.product), 0), basic
    FROM (SELECT DISTINCT unnest(candidates) AS id) c
    LEFT JOIN LATERAL (
        SELECT (SELECT sum(p.weights[m.here] * CASE weighting WHEN 'pmi' THEN v.pmis[m.there]::float8 ELSE v.counts[m.there] END)
                FROM (SELECT s.place AS here, width_bucket(p.contexts[s.place], v.contexts) AS there
                      FROM (SELECT generate_series(1, cardinality(p.contexts)) AS place) s
                      WHERE cardinality(p.contexts) <= cardinality(v.contexts)
                      UNION ALL
                      SELECT width_bucket(v.contexts[s.place], p.contexts), s.place
                      FROM (SELECT generate_series(1, cardinality(v.contexts)) AS place) s
                      WHERE cardinality(p.contexts) > cardinality(v.contexts)
                      OFFSET 0) m
                WHERE p.contexts[m.here] = v.contexts[m.there]
                  AND v.counts[m.there] >= min_count AND v.pmis[m.there] >= min_pmi) AS product
        FROM parts p, triples_of(c.id, p.relation, in_space, counted_candidates -> c.id::text) v
    ) d ON true
    GROUP BY c.id;
END $$;
