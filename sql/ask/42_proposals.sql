-- The candidates that `blend` proposes where none are given, and what it looks up of each.

-- The 16 words that best fill the 6 strongest slots of the contextualised vector, and are at all like the target.
-- A triple counts if its PMI is over 1, and by the root of its count up to 9, so that neither one chance use nor
-- a set phrase decides. A word that is no neighbour gets a similarity of 0.002, about that of the farthest.
CREATE OR REPLACE FUNCTION slot_fillers(target word_profiles, relations integer[], contexts integer[], weights real[])
RETURNS TABLE (word_id integer) LANGUAGE sql STABLE AS $$
    SELECT id
    FROM (SELECT id, sum(weight * pmi * sqrt(least(count, 9))) AS score
          FROM (SELECT slot.weight, unnest(fillers.contexts) AS id, unnest(fillers.counts) AS count, unnest(fillers.pmis) AS pmi
                FROM (SELECT * FROM unnest(relations, contexts, weights) component (relation, context, weight)
                      ORDER BY weight DESC, context LIMIT 6) slot,
                     triples_of(slot.context, -slot.relation) fillers) triple
          WHERE pmi > 1 AND target.neighbours IS NOT NULL GROUP BY id) filler
    ORDER BY score * sqrt(coalesce(value_at(id, target.neighbours, target.similarities), 0.002)) DESC, id
    LIMIT 16
$$;

-- The nearest words by dense vectors, or for want of those by sparse ones, and the fillers of the components.
-- Sparse neighbours are of any part of speech, so twice as many are read.
CREATE OR REPLACE FUNCTION corpus_proposals(
    target word_profiles, breadth integer, relations integer[], contexts integer[], weights real[])
RETURNS TABLE (word text) LANGUAGE sql STABLE AS $$
    SELECT plain.word COLLATE "default"
    FROM (SELECT unnest(target.nearest[:breadth])
          UNION
          (SELECT id FROM unnest(target.neighbours, target.similarities) neighbour (id, similarity)
           WHERE target.syntax IS NULL ORDER BY similarity DESC, id LIMIT 2 * breadth)
          UNION
          SELECT word_id FROM slot_fillers(target, relations, contexts, weights) WHERE relations IS NOT NULL) found (id),
         LATERAL (SELECT w.word FROM built_words w JOIN built_thesaurus listed ON listed.word_id = w.id
                  WHERE w.id = found.id AND w.pos = target.pos AND listed.plain OFFSET 0) plain
    WHERE may_propose(target, found.id)
$$;

-- The likeliest synonyms and related words, a synonym counting for four. Of five times as many as are wanted,
-- the commoner go first. WordNet has many words that nobody uses: one that is not `everyday` has to stand once
-- in 4 million tokens of the corpus.
CREATE OR REPLACE FUNCTION wordnet_proposals(
    target word_profiles, breadth integer, tokens float8,
    entries integer[], synonyms float8[], relatives float8[], glosses float8[])
RETURNS TABLE (word text) LANGUAGE sql STABLE AS $$
    SELECT entry.word COLLATE "default"
    FROM (SELECT * FROM unnest(entries, synonyms, relatives, glosses) link (entry, synonym, related, gloss)
          WHERE synonym + related > 0 ORDER BY 4 * synonym + related DESC, entry LIMIT 5 * breadth) link,
         LATERAL (SELECT e.word, e.count, e.everyday, w.id AS word_id, coalesce(w.count, 0) AS uses
                  FROM built_entries e LEFT JOIN built_words w ON w.word = e.word AND w.pos = target.pos
                  WHERE e.id = link.entry AND length(e.word) > 1 OFFSET 0) entry
    WHERE (entry.everyday OR entry.uses > tokens / 4e6)
      AND (target.triples IS NULL OR may_propose(target, entry.word_id))  -- a whole word is left out later
    ORDER BY sqrt(4 * synonym + related + gloss) * sqrt(sqrt(1 + entry.uses + entry.count)) DESC, entry.word
    LIMIT breadth
$$;

-- A candidate's rows in the corpus and in WordNet, or in their place what is `counted`, as for a target.
-- Such a one brings its `cosine` with the target, and a negative id, under which nothing is stored.
CREATE OR REPLACE FUNCTION candidate_profile(spelling text, letter text, wordnet boolean, counted jsonb)
RETURNS TABLE (id integer, count bigint, syntax real[], topic real[], triples jsonb, cosine real,
               entry integer, definition real[], polysemy integer, wordnet_count integer)
LANGUAGE sql STABLE AS $$
    SELECT w.id, coalesce(w.count, 0), dense.syntax, dense.topic, NULL::jsonb, NULL::real,
           e.id, e.definition, e.senses, e.count
    FROM (SELECT WHERE counted IS NULL) one
    LEFT JOIN built_words w ON w.word = spelling COLLATE "C" AND w.pos = letter
    LEFT JOIN built_embeddings dense ON dense.word_id = w.id
    LEFT JOIN built_entries e ON wordnet AND e.word = spelling COLLATE "C" AND e.pos = letter
    UNION ALL
    SELECT * FROM jsonb_to_record(counted) AS (
        id integer, count bigint, syntax real[], topic real[], triples jsonb, cosine real,
        entry integer, definition real[], polysemy integer, wordnet_count integer)
    WHERE counted IS NOT NULL
    OFFSET 0
$$;
