-- What `blend` makes of a context, before it looks at any candidate.

-- The unit vector along a weighted sum of dense vectors, given as the rows of a matrix.
CREATE OR REPLACE FUNCTION unit_sum(vectors real[], weights float8[])
RETURNS real[] LANGUAGE plpgsql IMMUTABLE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    sums float8[] := ARRAY(
        SELECT (SELECT sum(value * weight)
                FROM (SELECT unnest(vectors[:][dimension:dimension]), unnest(weights)) term (value, weight))
        FROM generate_series(1, array_length(vectors, 2)) dimension);
    length float8 := (SELECT sqrt(sum(total * total)) FROM unnest(sums) total);
BEGIN
    RETURN CASE WHEN length > 0 THEN ARRAY(SELECT unnest(sums) / length) END;
END $$;

-- The sentences in which a word has a link, or without one any that hold it, the best-shaped first.
-- They are found as they are read, among at most `patience` that hold both words.
CREATE OR REPLACE FUNCTION linked_sentences(word integer, relation integer, other integer, patience integer)
RETURNS TABLE (id bigint, grade smallint, words integer[]) LANGUAGE sql STABLE AS $$
    SELECT b.id, b.grade, b.words
    FROM (SELECT i.id
          FROM (SELECT * FROM built_exemplars WHERE word_id = word ORDER BY grade, first_sentence) e
          LEFT JOIN LATERAL (SELECT sentence_ids || '{}'::bigint[] AS ids FROM built_exemplars o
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
-- The limits (3 links, 12 sentences out of 150, 40 words of each) bound the time; a topic takes only 30 words.
CREATE OR REPLACE FUNCTION words_around(target integer, relations integer[], linked integer[])
RETURNS integer[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(
        SELECT word.id
        FROM unnest(relations[:3], linked[:3]) link (relation, other),
             LATERAL (SELECT (SELECT count FROM built_words WHERE id = target)
                             < (SELECT count FROM built_words WHERE id = link.other) AS rarer OFFSET 0) target_is,
             LATERAL (SELECT words  -- found from the rarer word, which has fewer to look through
                      FROM linked_sentences(CASE WHEN rarer THEN target ELSE link.other END,
                                            CASE WHEN rarer THEN link.relation ELSE -link.relation END,
                                            CASE WHEN rarer THEN link.other ELSE target END, 150)
                      LIMIT 12) sentence,
             LATERAL (SELECT unnest(sentence.words[:40])) word (id)
        WHERE word.id NOT IN (0, target, link.other))
$$;

-- What a context is about: the sum of the topic vectors of its 30 weightiest words.
--     weight = (0.3 + 1 / max(distance, 2)) · 1e-4 / (1e-4 + the word's share of all tokens)
-- So a far word keeps over a third of a near one's weight, and a word with a share of 1e-4 counts half.
CREATE OR REPLACE FUNCTION context_topic(words integer[], places integer[])
RETURNS real[] LANGUAGE sql STABLE AS $$
    SELECT unit_sum(array_agg(dense.topic), array_agg(weightiest.weight))
    FROM (SELECT word.id, word.nearness * 1e-4 / (1e-4 + known.count / (SELECT tokens::float8 FROM built_state)) AS weight
          FROM (SELECT id, sum(0.3 + 1.0::float8 / greatest(abs(place), 2)) AS nearness
                FROM unnest(words, places) token (id, place) GROUP BY id) word,
               LATERAL (SELECT count FROM built_words WHERE id = word.id OFFSET 0) known
          ORDER BY 2 DESC, 1 LIMIT 30) weightiest,
         LATERAL (SELECT topic FROM built_embeddings WHERE word_id = weightiest.id OFFSET 0) dense
$$;

-- A context in one row: its links to content words, its topic, and the tokens to the left and right with their
-- shares of all tokens. `has_topic` takes two content words of a sentence, common enough for good vectors.
CREATE OR REPLACE FUNCTION blend_context(target integer, context text[], tokens float8)
RETURNS TABLE (relations integer[], linked integer[], topic real[], has_topic boolean,
               left_word integer, left_share float8, right_word integer, right_share float8)
LANGUAGE sql STABLE AS $$
    SELECT given.relations, given.linked,
           -- A borrowed word has no place in the sentence, and counts as far away.
           context_topic(given.words || borrowed.words,
                         given.places || array_fill(99, ARRAY[coalesce(cardinality(borrowed.words), 0)])),
           given.has_topic, given.left_word, given.left_share, given.right_word, given.right_share
    FROM (SELECT array_agg(word_id) FILTER (WHERE word_id <> target) AS words,
                 array_agg(place) FILTER (WHERE word_id <> target) AS places,
                 array_agg(relation_id) FILTER (WHERE relation_id <> 0 AND pos <> 'f') AS relations,
                 array_agg(word_id) FILTER (WHERE relation_id <> 0 AND pos <> 'f') AS linked,
                 count(place) > 0 AS has_sentence,
                 count(*) FILTER (WHERE place <> 0 AND pos IN ('n', 'v', 'a', 'r') AND count >= 20) > 1 AS has_topic,
                 max(word_id) FILTER (WHERE place = -1) AS left_word, max(share) FILTER (WHERE place = -1) AS left_share,
                 max(word_id) FILTER (WHERE place = 1) AS right_word, max(share) FILTER (WHERE place = 1) AS right_share
          FROM (SELECT entry.*, known.pos, known.count,
                       coalesce(known.count / tokens, 1 / 6.0) AS share  -- a sixth of tokens are punctuation or an edge
                FROM read_context(context) entry
                LEFT JOIN LATERAL (SELECT * FROM built_words WHERE id = entry.word_id OFFSET 0) known ON true) entry) given,
         LATERAL (SELECT CASE WHEN NOT given.has_sentence THEN words_around(target, given.relations, given.linked) END
                  OFFSET 0) borrowed (words)
$$;

-- The largest components of the paper's contextualised vector for one pair, scaled to unit length; 60 of them
-- bound each candidate's look-ups. `sharpened` has each factor twice over; `close` marks the context word and
-- its near neighbours, which are those with a similarity of 0.1.
CREATE OR REPLACE FUNCTION strongest_components(word integer, relation integer, other integer, counted jsonb)
RETURNS TABLE (contexts integer[], weights real[], sharpened real[], close boolean[]) LANGUAGE sql STABLE AS $$
    SELECT array_agg(context_id), array_agg(unit::real), array_agg(sharpened::real), array_agg(factor >= 0.1)
    FROM (SELECT *, value / sqrt(sum(value * value) OVER ()) AS unit,
                 value * factor / sqrt(sum(value * value * factor * factor) OVER ()) AS sharpened
          FROM (SELECT * FROM pair_vector(word, relation, other, 'similarity', 'syntax', 'pmi', counted)
                WHERE value > 0 ORDER BY value DESC, context_id LIMIT 60) largest) scaled
$$;

-- A slot is a link of the context, with its strongest components. `seen` is the target's own count with the
-- context word, and `share` that word's part of the relation.
CREATE OR REPLACE FUNCTION context_slots(target word_profiles, relations integer[], linked integer[])
RETURNS TABLE (relation integer, other integer, contexts integer[], weights real[], sharpened real[], close boolean[],
               seen integer, share float8)
LANGUAGE sql STABLE AS $$
    SELECT link.*, strongest.*,
           coalesce((SELECT value_at(link.other, own.contexts, own.counts)
                     FROM triples_of(target.id, link.relation, 'syntax', target.triples) own), 0),
           (SELECT total FROM built_vectors WHERE (word_id, relation_id, space) = (link.other, -link.relation, 'syntax'))
           / (SELECT total::float8 FROM built_totals WHERE relation_id = abs(link.relation))
    FROM unnest(relations, linked) link (relation, other),
         strongest_components(target.id, link.relation, link.other, target.triples) strongest
$$;
