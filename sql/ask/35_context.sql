-- What `blend` makes of a context, before it looks at any candidate.

-- The unit vector along a weighted sum of dense vectors, given as the rows of a matrix.
CREATE OR REPLACE FUNCTION unit_sum(vectors real[], weights float8[])
RETURNS real[] LANGUAGE plpgsql IMMUTABLE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    width integer := array_length(vectors, 2); sums float8[]; length float8;
BEGIN
    SELECT array_agg(s.total ORDER BY s.dimension), sqrt(sum(s.total * s.total)) INTO sums, length
    FROM (SELECT t.place % width AS dimension, sum(t.value * weights[t.place / width + 1]) AS total
          FROM (SELECT unnest(vectors) AS value, generate_series(0, cardinality(vectors) - 1) AS place) t
          GROUP BY 1) s;
    RETURN CASE WHEN length > 0 THEN ARRAY(SELECT unnest(sums) / length) END;
END $$;

-- What the context is about: its words' topic vectors, the nearer and the rarer counting for more.
CREATE OR REPLACE FUNCTION context_topic(words integer[], places integer[])
RETURNS real[] LANGUAGE sql STABLE AS $$
    SELECT unit_sum(array_agg(e.topic), array_agg(c.nearness * 1e-4 / (1e-4 + w.count / s.tokens::float8)))
    FROM (SELECT id, sum(0.3 + 1.0::float8 / greatest(abs(place), 2)) AS nearness
          FROM unnest(words, places) c (id, place) GROUP BY id) c,
         LATERAL (SELECT topic FROM built_embeddings WHERE word_id = c.id OFFSET 0) e,
         LATERAL (SELECT count FROM built_words WHERE id = c.id OFFSET 0) w,
         (SELECT (SELECT tokens FROM built_state) AS tokens) s
$$;

-- An entry's WordNet senses, each weighted by its prior and by how near its gloss is to the context, and to
-- what this corpus usually says with the word:
--     p(sense | context) ∝ prior^0.7 · exp(12 · cos(sense, context) + 4 · cos(sense, word))
CREATE OR REPLACE FUNCTION likely_senses(entry integer, topic real[], usual real[])
RETURNS TABLE (chance float8, definition real[], others integer[], kinds smallint[], strengths real[])
LANGUAGE sql STABLE AS $$
    SELECT s.weight / sum(s.weight) OVER (), s.definition, s.others, s.kinds, s.strengths
    FROM (SELECT *, CASE WHEN topic IS NULL THEN prior ELSE
                    prior ^ 0.7 * exp(12 * (SELECT sum(a * (b + coalesce(c, 0) / 3))
                                            FROM (SELECT unnest(definition)::float8, unnest(topic), unnest(usual)) p (a, b, c)))
                    END AS weight
          FROM built_senses WHERE entry_id = entry OFFSET 0) s
$$;

-- The largest components of the paper's contextualised vector for one pair, scaled to unit length.
-- `sharpened` has each factor twice over; `close` marks the context word and its near neighbours.
CREATE OR REPLACE FUNCTION strongest_components(word integer, relation integer, other integer)
RETURNS TABLE (contexts integer[], weights real[], sharpened real[], close boolean[]) LANGUAGE sql STABLE AS $$
    SELECT array_agg(v.context_id), array_agg(v.unit::real), array_agg(v.sharpened::real), array_agg(v.factor >= 0.1)
    FROM (SELECT *, value / sqrt(sum(value * value) OVER ()) AS unit,
                 value * factor / sqrt(sum(value * value * factor * factor) OVER ()) AS sharpened
          FROM (SELECT * FROM pair_vector(word, relation, other, 'similarity', 'syntax', 'pmi')
                WHERE value > 0 ORDER BY value DESC, context_id LIMIT 60) v) v
$$;

-- One key for the spellings of a word: colour and color, organise and organize, e-mail and email.
CREATE OR REPLACE FUNCTION spelling_key(word text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(
           CASE WHEN length(word) > 4 THEN translate(word, '-', '') || '$' ELSE word END,
           'our', 'or'), 'is', 'iz'), 'ys', 'yz'), 'tre$', 'ter$'), 'ence', 'ense'), 'ogue', 'og'), 'ae', 'e'),
           'oe', 'e'), 'll', 'l'), 'mme$', 'm$'), 'dgem', 'dgm'), '$', '')
$$;

-- Whether one word is the other with a negative prefix.
CREATE OR REPLACE FUNCTION negates(one text, other text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT least(length(one), length(other)) > 3
       AND (right(one, length(other)) = other AND left(one, -length(other)) IN ('un', 'in', 'im', 'il', 'ir', 'dis', 'non', 'non-')
         OR right(other, length(one)) = one AND left(other, -length(one)) IN ('un', 'in', 'im', 'il', 'ir', 'dis', 'non', 'non-'))
$$;
