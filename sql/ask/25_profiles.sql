-- A profile is all that the methods know of a target. A whole word's comes from the built tables. For a phrase,
-- or for some of a word's uses, ctxdb.core.profile counts one, and passes it as JSON with these columns as keys.

CREATE OR REPLACE VIEW word_profiles AS
SELECT w.id,                         -- a phrase has its head's
       w.word COLLATE "default", w.pos COLLATE "default", w.count,
       ARRAY[w.id] AS own_words,     -- which are no paraphrases of it
       dense.syntax, dense.topic,
       near.neighbours, near.similarities,
       thesaurus.neighbours AS nearest,
       entry.id AS entry, entry.definition,
       NULL::jsonb AS triples,       -- as triples_of takes them; NULL for those stored under `id`
       NULL::jsonb AS senses,        -- as senses_of takes them; NULL for those stored under `entry`
       NULL::integer[] AS vocabulary -- the only words to propose, ascending; NULL for all
FROM built_words w
LEFT JOIN built_embeddings dense ON dense.word_id = w.id
LEFT JOIN built_neighbours near ON (near.word_id, near.space) = (w.id, 'syntax')
LEFT JOIN built_thesaurus thesaurus ON thesaurus.word_id = w.id
LEFT JOIN LATERAL (SELECT * FROM built_entries e  -- a particle verb that WordNet lacks borrows its verb's
                   WHERE e.pos = w.pos AND e.word IN (w.word, split_part(w.word, ' ', 1))
                   ORDER BY length(e.word) DESC LIMIT 1) entry ON true;

-- A word's profile, in which whatever `counted` has takes the place of what is stored.
CREATE OR REPLACE FUNCTION profile_of(word_id integer, counted jsonb DEFAULT NULL)
RETURNS word_profiles LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN jsonb_populate_record((SELECT stored FROM word_profiles stored WHERE stored.id = word_id), counted);
END $$;

-- The triples (word, relation, ·), as a row of built_vectors. `counted` has such rows by the relations' ids.
CREATE OR REPLACE FUNCTION triples_of(
    word integer, relation integer, in_space text DEFAULT 'syntax', counted jsonb DEFAULT NULL)
RETURNS TABLE (total bigint, contexts integer[], counts integer[], pmis real[]) LANGUAGE sql STABLE AS $$
    SELECT v.total, v.contexts || '{}'::integer[], v.counts || '{}'::integer[], v.pmis || '{}'::real[]
    FROM built_vectors v WHERE counted IS NULL AND (v.word_id, v.relation_id, v.space) = (word, relation, in_space)
    UNION ALL
    SELECT *
    FROM jsonb_to_record(counted -> relation::text) AS (total bigint, contexts integer[], counts integer[], pmis real[])
    WHERE counted ? relation::text
    OFFSET 0
$$;

-- A WordNet entry's senses, as rows of built_senses. `counted` is a list of such rows.
CREATE OR REPLACE FUNCTION senses_of(entry integer, counted jsonb)
RETURNS TABLE (prior real, definition real[], others integer[], kinds smallint[], strengths real[],
               words integer[], shares real[], mentioned integer[])
LANGUAGE sql STABLE AS $$
    SELECT prior, definition, others, kinds, strengths, words, shares, mentioned
    FROM built_senses WHERE counted IS NULL AND entry_id = entry
    UNION ALL
    SELECT * FROM jsonb_to_recordset(counted) AS (
        prior real, definition real[], others integer[], kinds smallint[], strengths real[],
        words integer[], shares real[], mentioned integer[])
    WHERE counted IS NOT NULL AND entry IS NOT NULL
$$;

CREATE OR REPLACE FUNCTION may_propose(target word_profiles, word_id integer)
RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce(word_id, 0) <> ALL (target.own_words)
       AND (target.vocabulary IS NULL OR value_at(word_id, target.vocabulary, target.vocabulary) IS NOT NULL)
$$;
