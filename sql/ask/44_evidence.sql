-- The evidence that `blend` weighs: for each candidate, the `features` that blend_features describes, by their `names`.
--
-- `candidates` are words as the corpus or WordNet spells them; NULL has them proposed, about `breadth` from each
-- of the two. `counted` has profiles, by spelling, for candidates that the built tables do not describe.
-- `uses` is a candidate's count with the context words or their near neighbours, and NULL if there are none.
CREATE OR REPLACE FUNCTION blend_evidence(
    target word_profiles, context text[], candidates text[], wordnet boolean,
    breadth integer DEFAULT 24, candidate_pos text DEFAULT NULL, counted jsonb DEFAULT NULL)
RETURNS TABLE (word text, word_id integer, count bigint, uses bigint, in_wordnet boolean, linked boolean, gain float8,
               opposed boolean, from_corpus boolean, contextualised boolean, names text[], features real[])
LANGUAGE plpgsql STABLE ROWS 50 SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    here record; links record; conjuncts record;
    tokens float8 := (SELECT greatest(similarity_tokens, 1) FROM built_state);
BEGIN
    IF NOT wordnet THEN
        target.entry := NULL;
    END IF;
    SELECT * INTO here FROM blend_context(target.id, context, tokens);
    SELECT * INTO links FROM wordnet_links(target, here.topic, here.relations, here.linked, cardinality(context) > 0);
    SELECT * INTO conjuncts FROM conjuncts_of(target);

    RETURN QUERY
    WITH slots AS MATERIALIZED (SELECT * FROM context_slots(target, here.relations, here.linked)),
    components AS (
        -- A context word that the target was never seen with still has fillers worth proposing.
        SELECT array_agg(relation) AS relations, array_agg(context) AS contexts, array_agg(weight) AS weights
        FROM (SELECT relation, unnest(contexts), unnest(weights) FROM slots
              UNION ALL
              SELECT relation, other, 1 FROM slots WHERE other <> ALL (coalesce(contexts, '{}'))
             ) component (relation, context, weight)
    ), pool AS (
        SELECT unnest(candidates) COLLATE "C" AS word, true AS from_corpus
        UNION
        SELECT word, bool_or(from_corpus)
        FROM (SELECT word, true FROM components, corpus_proposals(target, breadth, relations, contexts, weights)
              UNION ALL
              SELECT word, false FROM wordnet_proposals(
                  target, breadth, tokens, links.entries, links.synonyms, links.related, links.glosses)
             ) proposed (word, from_corpus)
        WHERE candidates IS NULL
          AND spelling_key(split_part(word, ' ', 1)) <> (SELECT spelling_key(split_part(target.word, ' ', 1)))
        GROUP BY word
    )
    SELECT pool.word COLLATE "default", candidate.id, candidate.count, slot.uses,
           candidate.entry IS NOT NULL AND target.entry IS NOT NULL, link.linked, link.gain,
           link.opposed OR pair.negation, pool.from_corpus,
           here.has_topic OR links.mentioned OR coalesce(sum(slot.uses) OVER (), 0) > 1,  -- one use may be chance
           ARRAY['likeness', 'topic', 'neighbour', 'sentence',
                 'coordination', 'spelling', 'negation',
                 'frequency', 'rarer', 'scarce',
                 'contextualised', 'sharpened', 'fit', 'commoner',
                 'left', 'right',
                 'wordnet synonym', 'wordnet related', 'wordnet near', 'wordnet gloss', 'wordnet antonym', 'wordnet linked',
                 'wordnet polysemy', 'wordnet count',
                 'wordnet definition', 'wordnet sense', 'wordnet sentence', 'wordnet mention'],
           ARRAY[alike.likeness, alike.topic, alike.neighbour, alike.sentence,
                 pair.coordination, pair.spelling::integer, pair.negation::integer,
                 common.frequency, common.rarer, common.scarce,
                 slot.contextualised, slot.sharpened, slot.fit, slot.commoner,
                 to_left.value, to_right.value,
                 link.synonym, link.related, link.near, link.gloss, link.antonym, link.linked::integer,
                 ln(1 + coalesce(candidate.polysemy, 0)), ln(1 + coalesce(candidate.wordnet_count, 0)),
                 gloss.definition, gloss.sense, gloss.sentence, gloss.mention]::real[]
    FROM pool,
         candidate_profile(pool.word, coalesce(candidate_pos, target.pos), wordnet, counted -> pool.word) candidate,
         likeness_evidence(target, candidate.id, candidate.cosine, candidate.syntax, candidate.topic, here.topic) alike,
         LATERAL (SELECT ln(1 + coalesce(value_at(candidate.id, conjuncts.after, conjuncts.after_counts), 0)
                              + coalesce(value_at(candidate.id, conjuncts.before, conjuncts.before_counts), 0)) AS coordination,
                         left(pool.word, 4) = left(target.word, 4) AS spelling,
                         negates(pool.word, target.word) AS negation) pair,
         frequency_evidence(candidate.count, target.count, tokens) common,
         -- Sums are divided by the root of the number of slots: more links say more, but not in proportion.
         LATERAL (SELECT ln(1 + coalesce(sum(one.product) / sqrt(count(*)), 0)) AS contextualised,
                         ln(1 + coalesce(sum(one.sharpened) / sqrt(count(*)), 0)) AS sharpened,
                         coalesce(sum(one.fit) / sqrt(count(*)), 0) AS fit,
                         coalesce(avg(one.commoner), 0) AS commoner, sum(one.uses)::bigint AS uses
                  FROM slots, slot_evidence(candidate.id, candidate.triples, relation, other,
                                            contexts, weights, slots.sharpened, close, seen, share) one) slot,
         adjacency(candidate.id, -1, here.left_word, here.left_share * candidate.count) to_left,
         adjacency(candidate.id, 1, here.right_word, here.right_share * candidate.count) to_right,
         link_evidence(candidate.entry, links.entries, links.synonyms, links.related, links.near, links.glosses,
                       links.antonyms, links.gains) link,
         gloss_evidence(candidate.entry, candidate.definition, target.definition,
                        coalesce(links.sense, target.definition), here.topic, here.linked) gloss;
END $$;
