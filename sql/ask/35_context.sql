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

-- The sentences in which a word has a link, or without one any that hold it, the best-shaped first.
-- They are found as they are read, among at most `patience` that hold both words.
CREATE OR REPLACE FUNCTION linked_sentences(word integer, relation integer, other integer, patience integer)
RETURNS TABLE (id bigint, grade smallint, words integer[]) LANGUAGE sql STABLE AS $$
    SELECT b.id, b.grade, b.words
    FROM (SELECT i.id
          FROM (SELECT * FROM built_exemplars WHERE word_id = word ORDER BY grade, first_sentence OFFSET 0) e
          LEFT JOIN LATERAL (SELECT sentence_ids[:] AS ids FROM built_exemplars o
                             WHERE (o.word_id, o.grade, o.first_sentence) = (other, e.grade, e.first_sentence) OFFSET 0) o ON true,
          LATERAL (SELECT id FROM (SELECT unnest(e.sentence_ids) AS id WHERE other IS NULL OR ids IS NOT NULL) i
                   WHERE other IS NULL OR ids[width_bucket(id, ids)] = id OFFSET 0) i
          LIMIT patience) i,
         LATERAL (SELECT * FROM built_sentences b
                  WHERE b.id = i.id AND (other IS NULL OR EXISTS (
                      SELECT FROM unnest(words, heads, relations) t (dependent, head, link)
                      WHERE (dependent, words[head], link) IN ((other, word, relation), (word, other, -relation))))
                  OFFSET 0) b
    WHERE other IS NULL OR EXISTS (SELECT FROM triples_of(word, relation) v WHERE other = ANY (v.contexts))
$$;

-- Where no sentence is given, the corpus's own stand in for it: the words of a few that have these links.
CREATE OR REPLACE FUNCTION words_around(target integer, relations integer[], linked integer[])
RETURNS integer[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(
        SELECT w.id
        FROM unnest(relations[:3], linked[:3]) p (relation, other),
             LATERAL (SELECT (SELECT count FROM built_words WHERE id = target)
                             < (SELECT count FROM built_words WHERE id = p.other) AS rarer OFFSET 0) t,
             LATERAL (SELECT s.words
                      FROM linked_sentences(CASE WHEN rarer THEN target ELSE p.other END,
                                            CASE WHEN rarer THEN p.relation ELSE -p.relation END,
                                            CASE WHEN rarer THEN p.other ELSE target END, 150) s
                      LIMIT 12) s,
             LATERAL (SELECT unnest(s.words[:40])) w (id)
        WHERE w.id NOT IN (0, target, p.other))
$$;

-- What the context is about: its words' topic vectors, the nearer and the rarer counting for more.
CREATE OR REPLACE FUNCTION context_topic(words integer[], places integer[])
RETURNS real[] LANGUAGE sql STABLE AS $$
    SELECT unit_sum(array_agg(e.topic), array_agg(c.weight))
    FROM (SELECT c.id, c.nearness * 1e-4 / (1e-4 + w.count / (SELECT tokens::float8 FROM built_state)) AS weight
          FROM (SELECT id, sum(0.3 + 1.0::float8 / greatest(abs(place), 2)) AS nearness
                FROM unnest(words, places) c (id, place) GROUP BY id) c,
               LATERAL (SELECT count FROM built_words WHERE id = c.id OFFSET 0) w
          ORDER BY 2 DESC, 1 LIMIT 30) c,
         LATERAL (SELECT topic FROM built_embeddings WHERE word_id = c.id OFFSET 0) e
$$;

-- An entry's WordNet senses, each weighted by its prior, by how near its gloss is to the context, by how
-- well the words that could stand for it go with the context words (their mean positive PMI), and by
-- whether its gloss or examples have one of those. A pair that the corpus knows well, such as "power
-- plant", needs no such hint, which can mislead ("lacking the power of locomotion").
--     p(sense | context) ∝ prior^0.7 · exp(12 · cos(sense, context) + 1.5 · fit + 3 · mentioned)
CREATE OR REPLACE FUNCTION likely_senses(target integer, entry integer, topic real[], relations integer[], linked integer[])
RETURNS TABLE (chance float8, prior real, definition real[], others integer[], kinds smallint[], strengths real[])
LANGUAGE sql STABLE AS $$
    WITH slots AS MATERIALIZED (
        SELECT v.contexts, v.pmis, p.other, coalesce(value_at(target, v.contexts, v.counts), 0) AS seen
        FROM unnest(relations, linked) p (relation, other), triples_of(p.other, -p.relation) v
    )
    SELECT s.weight / sum(s.weight) OVER (), s.prior, s.definition, s.others, s.kinds, s.strengths
    FROM (SELECT s.*, CASE WHEN topic IS NULL AND linked IS NULL THEN prior
                           ELSE prior ^ 0.7 * exp(least(12 * coalesce(t.cosine, 0) + 1.5 * coalesce(f.fit, 0)
                                                        + 3 * (s.mentioned && ARRAY(SELECT other FROM slots WHERE seen < 200))::integer, 100)) END AS weight
          FROM built_senses s,
               LATERAL (SELECT sum(a * b) AS cosine
                        FROM (SELECT unnest(definition)::float8, unnest(topic) WHERE topic IS NOT NULL) p (a, b)) t,
               LATERAL (SELECT sum(m.pmi) / sqrt(count(*)) AS fit
                        FROM slots v,
                             LATERAL (SELECT sum(w.share * greatest(value_at(w.id, v.contexts, v.pmis), 0)) / (sum(w.share) + 1) AS pmi
                                      FROM (SELECT unnest(s.words), unnest(s.shares)) w (id, share) WHERE w.id <> target) m) f
          WHERE entry_id = entry OFFSET 0) s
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
    SELECT CASE WHEN length(word) < 5 AND word NOT IN ('odor', 'mold', 'molt') THEN word ELSE
           replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(
           translate(word, '-', '') || '$',
           'our', 'or'), 'is', 'iz'), 'ys', 'yz'), 'tre$', 'ter$'), 'ence', 'ense'), 'ogue', 'og'), 'ae', 'e'),
           'oe', 'e'), 'll', 'l'), 'oul', 'ol'), 'mme$', 'm$'), 'dgem', 'dgm'), '$', '') END
$$;

-- Whether one word is the other with a negative prefix.
CREATE OR REPLACE FUNCTION negates(one text, other text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT least(length(one), length(other)) > 3
       AND (right(one, length(other)) = other AND left(one, -length(other)) IN ('un', 'in', 'im', 'il', 'ir', 'dis', 'non', 'non-')
         OR right(other, length(one)) = one AND left(other, -length(one)) IN ('un', 'in', 'im', 'il', 'ir', 'dis', 'non', 'non-'))
$$;
