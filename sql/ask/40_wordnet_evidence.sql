-- What WordNet says of a candidate, given which of the target's senses the context makes likely.

-- The target's senses, each weighted by its prior, by how near its gloss is to the context, by how well the
-- words that could stand for it go with the context words (their mean positive PMI), and by whether its gloss
-- or examples have one of those:
--     p(sense | context) ∝ prior^0.7 · exp(12 · cos(sense, context) + 1.5 · fit + 3 · mentioned)
-- The factors bring the three to one scale, and the power flattens priors that were counted on other text.
-- A pair seen 200 times, such as "power plant", needs no mention, which can mislead ("lacking the power of
-- locomotion").
CREATE OR REPLACE FUNCTION likely_senses(target word_profiles, topic real[], relations integer[], linked integer[])
RETURNS TABLE (chance float8, prior real, definition real[], others integer[], kinds smallint[], strengths real[],
               words integer[], shares real[], mentioned integer[])
LANGUAGE sql STABLE AS $$
    WITH slots AS MATERIALIZED (
        SELECT fillers.contexts, fillers.pmis, link.other,
               coalesce(value_at(target.id, fillers.contexts, fillers.counts), 0) AS seen
        FROM unnest(relations, linked) link (relation, other), triples_of(link.other, -link.relation) fillers
    )
    SELECT weight / sum(weight) OVER (), prior, definition, others, kinds, strengths, words, shares, mentioned
    FROM (SELECT sense.*,
                 CASE WHEN topic IS NULL AND linked IS NULL THEN prior
                      ELSE prior ^ 0.7 * exp(least(
                          12 * coalesce(gloss.cosine, 0) + 1.5 * coalesce(stand_ins.fit, 0)
                          + 3 * (sense.mentioned && ARRAY(SELECT other FROM slots WHERE seen < 200))::integer,
                          100))  -- against overflow
                 END AS weight
          FROM senses_of(target.entry, target.senses) sense,
               LATERAL (SELECT sum(own::float8 * context) AS cosine
                        FROM (SELECT unnest(sense.definition), unnest(topic) WHERE topic IS NOT NULL)
                             dimension (own, context)) gloss,
               LATERAL (SELECT sum(mean.pmi) / sqrt(count(*)) AS fit
                        FROM slots,
                             LATERAL (SELECT sum(share * greatest(value_at(id, slots.contexts, slots.pmis), 0))
                                             / (sum(share) + 1) AS pmi  -- the 1 shrinks a mean of few words
                                      FROM (SELECT unnest(sense.words), unnest(sense.shares)) stand_in (id, share)
                                      WHERE id <> target.id) mean) stand_ins
          OFFSET 0) weighed
$$;

-- The entries that those senses link to, ascending, with the chance of each kind of link (ctxdb.lexicon.graph
-- numbers the kinds). `gains` is how much likelier, as a logarithm, the context makes a synonym or a related
-- word; 0.003 on both sides keeps it near 0 for a link that is faint either way. `sense` is the senses'
-- definitions as one vector, without those under 1%, which would cost time and move nothing.
CREATE OR REPLACE FUNCTION wordnet_links(
    target word_profiles, topic real[], relations integer[], linked integer[], has_context boolean)
RETURNS TABLE (entries integer[], synonyms float8[], related float8[], near float8[], glosses float8[],
               antonyms float8[], gains float8[], mentioned boolean, sense real[])
LANGUAGE sql STABLE AS $$
    WITH senses AS MATERIALIZED (SELECT * FROM likely_senses(target, topic, relations, linked))
    SELECT array_agg(entry), array_agg(coalesce(synonym, 0)), array_agg(coalesce(related, 0)), array_agg(coalesce(near, 0)),
           array_agg(coalesce(gloss, 0)), array_agg(coalesce(antonym, 0)), array_agg(gain),
           EXISTS (SELECT FROM senses WHERE mentioned && linked),
           (SELECT unit_sum(array_agg(definition), array_agg(chance)) FROM senses
            WHERE chance > 0.01 AND has_context)
    FROM (SELECT entry,
                 sum(here) FILTER (WHERE kind = 0) AS synonym, sum(here) FILTER (WHERE kind = 1) AS related,
                 sum(here) FILTER (WHERE kind = 2) AS near, sum(here) FILTER (WHERE kind IN (3, 4)) AS gloss,
                 sum(here) FILTER (WHERE kind = 5) AS antonym,
                 ln((sum(here) FILTER (WHERE kind < 2) + 0.003) / (sum(usual) FILTER (WHERE kind < 2) + 0.003)) AS gain
          FROM (SELECT unnest(others) AS entry, unnest(kinds) AS kind, chance * unnest(strengths) AS here,
                       prior::float8 * unnest(strengths) AS usual
                FROM senses) link
          GROUP BY entry ORDER BY entry) by_entry
$$;

-- One candidate's links, out of those arrays. Roots spread out chances that are mostly tiny. An opposite has to
-- outweigh the links of likeness, and by 0.002, so that a far-fetched sense bars no word.
CREATE OR REPLACE FUNCTION link_evidence(
    entry integer, entries integer[], synonyms float8[], relatives float8[], nearby float8[], glosses float8[],
    antonyms float8[], gains float8[])
RETURNS TABLE (synonym float8, related float8, near float8, gloss float8, antonym float8,
               linked boolean, opposed boolean, gain float8)
LANGUAGE sql IMMUTABLE AS $$
    SELECT sqrt(synonym), sqrt(related), sqrt(near), sqrt(gloss), sqrt(sqrt(antonym)),
           synonym + related > 0, antonym > synonym + related + 0.002, gain
    FROM (SELECT coalesce(synonyms[place], 0) AS synonym, coalesce(relatives[place], 0) AS related,
                 coalesce(nearby[place], 0) AS near, coalesce(glosses[place], 0) AS gloss,
                 coalesce(antonyms[place], 0) AS antonym, coalesce(gains[place], 0) AS gain
          FROM (SELECT CASE WHEN entries[width_bucket(entry, entries)] = entry THEN width_bucket(entry, entries) END
                OFFSET 0) found (place)) chance
$$;

-- A candidate's glosses beside the target's, beside those of its `likely` senses, and beside the context.
CREATE OR REPLACE FUNCTION gloss_evidence(
    entry integer, glosses real[], target real[], likely real[], topic real[], linked integer[])
RETURNS TABLE (definition float8, sense float8, sentence float8, mention float8) LANGUAGE sql STABLE AS $$
    SELECT coalesce(sum(own::float8 * of_target), 0),
           coalesce(sum(own::float8 * of_likely) - sum(own::float8 * of_target), 0),
           coalesce(sum(own::float8 * of_context), 0),
           coalesce((SELECT sqrt(sum(prior)) FROM built_senses
                     WHERE linked IS NOT NULL AND entry_id = entry AND mentioned && linked), 0)
    FROM (SELECT unnest(glosses), unnest(target), unnest(likely), unnest(topic) WHERE entry IS NOT NULL)
         dimension (own, of_target, of_likely, of_context)
$$;
