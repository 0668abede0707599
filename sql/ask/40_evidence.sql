-- The evidence that `blend` weighs: for each candidate, the features that the view blend_features describes.

-- Words that fill the slots of the contextualised vector, and are at all like the target.
CREATE OR REPLACE FUNCTION slot_fillers(target integer, relations integer[], contexts integer[], weights real[])
RETURNS TABLE (word_id integer) LANGUAGE sql STABLE AS $$
    SELECT f.id
    FROM (SELECT neighbours || '{}'::integer[] AS ids, similarities || '{}'::real[] AS similarities
          FROM built_neighbours WHERE (word_id, space) = (target, 'syntax') OFFSET 0) n,
         LATERAL (SELECT t.id, sum(t.weight * t.pmi * sqrt(least(t.count, 9))) AS score
                  FROM (SELECT c.weight, unnest(v.contexts) AS id, unnest(v.counts) AS count, unnest(v.pmis) AS pmi
                        FROM (SELECT * FROM unnest(relations, contexts, weights) c (relation, context, weight)
                              ORDER BY weight DESC, context LIMIT 6) c,
                             LATERAL (SELECT * FROM built_vectors
                                      WHERE (word_id, relation_id, space) = (c.context, -c.relation, 'syntax') OFFSET 0) v) t
                  WHERE t.pmi > 1 AND n.ids IS NOT NULL GROUP BY t.id) f
    ORDER BY f.score * sqrt(coalesce(value_at(f.id, n.ids, n.similarities), 0.002)) DESC, f.id
    LIMIT 16
$$;

-- ln(seen / expected) for a token on one side of a word, smoothed; 0 where the token is unknown.
CREATE OR REPLACE FUNCTION adjacency(word integer, on_side integer, other integer, expected float8)
RETURNS TABLE (value float8) LANGUAGE sql STABLE AS $$
    SELECT coalesce(max(ln((coalesce(value_at(other, a.others, a.counts), 0) + 0.5) / (expected + 0.5))), 0)
    FROM (SELECT others || '{}'::integer[] AS others, counts FROM built_adjacent
          WHERE (word_id, side) = (word, on_side) AND other IS NOT NULL OFFSET 0) a
$$;

-- `candidates` are words as the corpus or WordNet spells them; NULL has them proposed, about `breadth` from
-- each of the thesaurus and WordNet. `uses` is the candidate's count with the
-- context words or their near neighbours (NULL if there are none).
-- `gain` is how much likelier, as a logarithm, the context makes the WordNet senses that link the two words.
CREATE OR REPLACE FUNCTION blend_evidence(
    target integer, context text[], candidates text[], wordnet boolean,
    breadth integer DEFAULT 24, candidate_pos text DEFAULT NULL)
RETURNS TABLE (word text, word_id integer, count bigint, uses bigint, in_wordnet boolean, linked boolean, gain float8, opposed boolean,
               from_corpus boolean, contextualised boolean, features real[])
LANGUAGE plpgsql STABLE ROWS 50
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_mergejoin = off SET jit = off AS $$
#variable_conflict use_column
DECLARE
    t record; around record; pairs record; links record;
    topic_here real[]; sense_here real[]; letter text; borrowed integer[];
    tokens float8 := (SELECT greatest(s.similarity_tokens, 1) FROM built_state s);
    conj integer := (SELECT r.id FROM built_relations r WHERE r.name = 'conj');
BEGIN
    SELECT w.*, v.syntax, v.topic, e.id AS entry, e.definition,
           n.neighbours || '{}'::integer[] AS neighbours, n.similarities || '{}'::real[] AS similarities,
           a.contexts || '{}'::integer[] AS after, a.counts || '{}'::integer[] AS after_counts,
           b.contexts || '{}'::integer[] AS before, b.counts || '{}'::integer[] AS before_counts
    INTO t
    FROM built_words w
    LEFT JOIN built_embeddings v ON v.word_id = w.id
    LEFT JOIN built_neighbours n ON (n.word_id, n.space) = (w.id, 'syntax')
    LEFT JOIN built_vectors a ON (a.word_id, a.relation_id, a.space) = (w.id, conj, 'syntax')
    LEFT JOIN built_vectors b ON (b.word_id, b.relation_id, b.space) = (w.id, -conj, 'syntax')
    LEFT JOIN LATERAL (SELECT * FROM built_entries e  -- a particle verb that WordNet lacks borrows its verb's
                       WHERE wordnet AND e.pos = w.pos AND e.word IN (w.word, split_part(w.word, ' ', 1))
                       ORDER BY length(e.word) DESC LIMIT 1) e ON true
    WHERE w.id = target;

    -- The tokens to the left and right, with their shares of all tokens; a sixth are punctuation or an edge.
    SELECT array_agg(c.word_id) FILTER (WHERE c.word_id <> target) AS all_words,
           array_agg(c.place) FILTER (WHERE c.word_id <> target) AS places, count(c.place) > 0 AS has_sentence,
           count(*) FILTER (WHERE c.place <> 0 AND w.pos IN ('n', 'v', 'a', 'r') AND w.count >= 20) > 1 AS has_topic,
           array_agg(c.relation_id) FILTER (WHERE c.relation_id <> 0 AND w.pos <> 'f') AS relations,
           array_agg(c.word_id) FILTER (WHERE c.relation_id <> 0 AND w.pos <> 'f') AS words,
           max(c.word_id) FILTER (WHERE c.place = -1) AS left_word,
           max(c.word_id) FILTER (WHERE c.place = 1) AS right_word,
           max(coalesce(w.count / tokens, 1 / 6.0)) FILTER (WHERE c.place = -1) AS left_share,
           max(coalesce(w.count / tokens, 1 / 6.0)) FILTER (WHERE c.place = 1) AS right_share
    INTO around
    FROM read_context(context) c LEFT JOIN LATERAL (SELECT * FROM built_words w WHERE w.id = c.word_id OFFSET 0) w ON true;
    borrowed := CASE WHEN NOT around.has_sentence THEN words_around(target, around.relations, around.words) END;
    topic_here := context_topic(around.all_words || borrowed, around.places || array_fill(99, ARRAY[coalesce(cardinality(borrowed), 0)]));
    letter := coalesce(candidate_pos, t.pos);

    WITH senses AS MATERIALIZED (SELECT * FROM likely_senses(target, t.entry, topic_here, around.relations, around.words)),
    linked AS (
        SELECT l.other,
               sum(l.strength) FILTER (WHERE l.kind = 0) AS synonym, sum(l.strength) FILTER (WHERE l.kind = 1) AS related,
               sum(l.strength) FILTER (WHERE l.kind = 2) AS near, sum(l.strength) FILTER (WHERE l.kind IN (3, 4)) AS gloss,
               sum(l.strength) FILTER (WHERE l.kind = 5) AS antonym,
               ln((sum(l.strength) FILTER (WHERE l.kind < 2) + 0.003) / (sum(l.usual) FILTER (WHERE l.kind < 2) + 0.003)) AS gain
        FROM (SELECT unnest(s.others) AS other, unnest(s.kinds) AS kind, s.chance * unnest(s.strengths) AS strength,
                     s.prior::float8 * unnest(s.strengths) AS usual
              FROM senses s) l
        GROUP BY l.other ORDER BY l.other
    )
    SELECT array_agg(l.other) AS entries, array_agg(coalesce(l.synonym, 0)) AS synonym,
           array_agg(coalesce(l.related, 0)) AS related, array_agg(coalesce(l.near, 0)) AS near,
           array_agg(coalesce(l.gloss, 0)) AS gloss, array_agg(coalesce(l.antonym, 0)) AS antonym,
           array_agg(l.gain) AS gain,
           EXISTS (SELECT FROM built_senses m WHERE m.entry_id = t.entry AND m.mentioned && around.words) AS mentioned,
           (SELECT unit_sum(array_agg(s.definition), array_agg(s.chance)) FROM senses s
            WHERE s.chance > 0.01 AND cardinality(context) > 0) AS sense
    INTO links FROM linked l;
    sense_here := coalesce(links.sense, t.definition);

    RETURN QUERY
    WITH slots AS MATERIALIZED (
        -- `seen` is the target's own count with the context word, and `share` that word's part of the relation.
        SELECT p.relation, p.other, s.*,
               coalesce((SELECT value_at(p.other, v.contexts, v.counts) FROM triples_of(target, p.relation) v), 0) AS seen,
               (SELECT v.total FROM built_vectors v WHERE (v.word_id, v.relation_id, v.space) = (p.other, -p.relation, 'syntax'))
               / (SELECT r.total::float8 FROM built_totals r WHERE r.relation_id = abs(p.relation)) AS share
        FROM unnest(around.relations, around.words) p (relation, other), strongest_components(target, p.relation, p.other) s
    ), proposed AS (
        SELECT w.word, true AS from_corpus
        FROM (SELECT unnest(h.neighbours[:breadth]) FROM built_thesaurus h WHERE h.word_id = target
              UNION
              (SELECT n.id FROM unnest(t.neighbours, t.similarities) n (id, similarity)
               WHERE t.syntax IS NULL ORDER BY n.similarity DESC, n.id LIMIT 2 * breadth)
              UNION
              SELECT f.word_id
              FROM (SELECT array_agg(c.relation) AS relations, array_agg(c.context) AS contexts, array_agg(c.weight) AS weights
                    FROM (SELECT s.relation, unnest(s.contexts), unnest(s.weights) FROM slots s
                          UNION ALL
                          SELECT s.relation, s.other, 1 FROM slots s WHERE s.other <> ALL (coalesce(s.contexts, '{}'))
                         ) c (relation, context, weight)
                    HAVING count(*) > 0) c,
                   slot_fillers(target, c.relations, c.contexts, c.weights) f) p (id),
             LATERAL (SELECT w.word FROM built_words w JOIN built_thesaurus h ON h.word_id = w.id
                      WHERE w.id = p.id AND w.pos = t.pos AND h.plain OFFSET 0) w
        UNION ALL
        (SELECT e.word, false
         FROM (SELECT * FROM unnest(links.entries, links.synonym, links.related, links.gloss) l (entry, synonym, related, gloss)
               WHERE l.synonym + l.related > 0 ORDER BY 4 * l.synonym + l.related DESC, l.entry LIMIT 5 * breadth) l,
              LATERAL (SELECT e.word, e.count, e.everyday,
                              coalesce((SELECT w.count FROM built_words w WHERE w.word = e.word AND w.pos = t.pos), 0) AS uses
                       FROM built_entries e WHERE e.id = l.entry AND length(e.word) > 1 OFFSET 0) e
         WHERE e.everyday OR e.uses > tokens / 4e6  -- WordNet has many words that nobody uses
         ORDER BY sqrt(4 * l.synonym + l.related + l.gloss) * sqrt(sqrt(1 + e.uses + e.count)) DESC, e.word
         LIMIT breadth)
    ), pool AS (
        SELECT unnest(candidates) COLLATE "C" AS word, true AS from_corpus
        UNION
        SELECT p.word, bool_or(p.from_corpus) FROM proposed p
        WHERE candidates IS NULL AND spelling_key(split_part(p.word, ' ', 1)) <> spelling_key(split_part(t.word, ' ', 1))
        GROUP BY p.word
    )
    SELECT c.word COLLATE "default", w.id, coalesce(w.count, 0),
           s.uses,
           e.id IS NOT NULL AND t.entry IS NOT NULL, l.synonym + l.related > 0, l.gain,
           l.antonym > l.synonym + l.related + 0.002 OR negates(c.word, t.word),
           c.from_corpus, around.has_topic OR links.mentioned OR coalesce(sum(s.uses) OVER (), 0) > 1,
           ARRAY[
               coalesce(d.likeness, n.cosine),
               coalesce(d.topic, n.cosine),
               sqrt(n.cosine),
               ln(1 + coalesce(value_at(w.id, t.after, t.after_counts), 0) + coalesce(value_at(w.id, t.before, t.before_counts), 0)),
               ln(1e-8 + coalesce(w.count, 0) / tokens) / 5 + 2.5,
               greatest(ln((1.0 + t.count) / (1 + coalesce(w.count, 0))::float8), 0) / 5,
               1 / sqrt(1 + coalesce(w.count, 0) / 10::float8),
               (left(c.word, 4) = left(t.word, 4))::integer,
               negates(c.word, t.word)::integer,
               ln(1 + coalesce(s.product, 0)),
               ln(1 + coalesce(s.sharpened, 0)),
               coalesce(s.fit, 0),
               coalesce(s.commoner, 0),
               (SELECT * FROM adjacency(w.id, -1, around.left_word, around.left_share * w.count)),
               (SELECT * FROM adjacency(w.id, 1, around.right_word, around.right_share * w.count)),
               coalesce(d.sentence, 0),
               sqrt(l.synonym), sqrt(l.related), sqrt(l.near), sqrt(l.gloss), sqrt(sqrt(l.antonym)),
               (l.synonym + l.related > 0)::integer,
               ln(1 + coalesce(e.senses, 0)),
               ln(1 + coalesce(e.count, 0)),
               coalesce(g.definition, 0),
               coalesce(g.sense - g.definition, 0),
               coalesce(g.sentence, 0),
               coalesce((SELECT sqrt(sum(m.prior)) FROM built_senses m
                         WHERE around.words IS NOT NULL AND m.entry_id = e.id AND m.mentioned && around.words), 0)
           ]::real[]
    FROM pool c
    LEFT JOIN LATERAL (SELECT w.id, w.count FROM built_words w WHERE w.word = c.word AND w.pos = letter OFFSET 0) w ON true
    LEFT JOIN LATERAL (SELECT * FROM built_entries e WHERE wordnet AND e.word = c.word AND e.pos = letter OFFSET 0) e ON true
    CROSS JOIN LATERAL (SELECT coalesce(value_at(w.id, t.neighbours, t.similarities), 0) AS cosine OFFSET 0) n
    CROSS JOIN LATERAL (
        SELECT coalesce(links.synonym[p.place], 0) AS synonym, coalesce(links.related[p.place], 0) AS related,
               coalesce(links.near[p.place], 0) AS near, coalesce(links.gloss[p.place], 0) AS gloss,
               coalesce(links.antonym[p.place], 0) AS antonym, coalesce(links.gain[p.place], 0) AS gain
        FROM (SELECT array_position(links.entries, e.id) AS place OFFSET 0) p) l
    CROSS JOIN LATERAL (
        SELECT sum(x.a * x.b) AS likeness, sum(x.c * x.d) AS topic, sum(x.c * x.e) AS sentence
        FROM (SELECT unnest(v.syntax)::float8, unnest(t.syntax), unnest(v.topic)::float8, unnest(t.topic), unnest(topic_here)
              FROM built_embeddings v WHERE v.word_id = w.id) x (a, b, c, d, e)) d
    CROSS JOIN LATERAL (
        SELECT sum(x.a * x.b) AS definition, sum(x.a * x.c) AS sense, sum(x.a * x.d) AS sentence
        FROM (SELECT unnest(e.definition)::float8, unnest(t.definition), unnest(sense_here), unnest(topic_here)
              WHERE e.id IS NOT NULL) x (a, b, c, d)) g
    CROSS JOIN LATERAL (
        SELECT sum(p.product) / sqrt(count(*)) AS product, sum(p.sharpened) / sqrt(count(*)) AS sharpened,
               sum(v.seen + p.uses)::bigint AS uses,
               avg(greatest(ln((v.seen + 2) / (s.seen + 2)::float8), 0)) AS commoner,
               sum(ln((v.seen + 0.3) / (coalesce(v.total * s.share, 0) + 0.3))) / sqrt(count(*)) AS fit
        FROM slots s,
             LATERAL (SELECT v.*, coalesce(value_at(s.other, v.contexts, v.counts), 0) AS seen
                      FROM (SELECT) one LEFT JOIN triples_of(w.id, s.relation) v ON true OFFSET 0) v,
             LATERAL (SELECT sum(x.weight * greatest(v.pmis[x.place], 0)) AS product,
                             sum(x.sharpened * greatest(v.pmis[x.place], 0)) AS sharpened,
                             coalesce(sum(v.counts[x.place]) FILTER (WHERE x.close AND x.context <> s.other), 0) AS uses
                      FROM (SELECT unnest(s.contexts) AS context, width_bucket(unnest(s.contexts), v.contexts) AS place,
                                   unnest(s.weights) AS weight, unnest(s.sharpened) AS sharpened, unnest(s.close) AS close
                            WHERE v.total IS NOT NULL) x
                      WHERE v.contexts[x.place] = x.context) p) s;
END $$;
