-- What the corpus says of a candidate: alone, beside the target, and in the context.

-- The divisions by 5, and the 2.5, bring the logarithms to about the range of a cosine; 1e-8 stands for a word
-- never seen. `scarce` has fallen to 0.7 at 10 uses.
CREATE OR REPLACE FUNCTION frequency_evidence(count bigint, target_count bigint, tokens float8)
RETURNS TABLE (frequency float8, rarer float8, scarce float8) LANGUAGE sql IMMUTABLE AS $$
    SELECT ln(1e-8 + count / tokens) / 5 + 2.5,
           greatest(ln((1.0 + target_count) / (1 + count)::float8), 0) / 5,
           1 / sqrt(1 + count / 10::float8)
$$;

-- Cosines with the target and with the context's topic. Where either word has no dense vectors, the cosine of
-- their sparse ones stands in: the one given, or else that in the target's list of neighbours.
CREATE OR REPLACE FUNCTION likeness_evidence(
    target word_profiles, word integer, cosine real, own_syntax real[], own_topic real[], context_topic real[])
RETURNS TABLE (likeness float8, topic float8, neighbour float8, sentence float8) LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce(dense.syntax, sparse.cosine), coalesce(dense.topic, sparse.cosine), sqrt(sparse.cosine),
           coalesce(dense.sentence, 0)
    FROM (SELECT coalesce(cosine, value_at(word, target.neighbours, target.similarities), 0) AS cosine OFFSET 0) sparse,
         (SELECT sum(syntax::float8 * target_syntax) AS syntax, sum(topic::float8 * target_topic) AS topic,
                 sum(topic::float8 * context) AS sentence
          FROM (SELECT unnest(own_syntax), unnest(target.syntax),
                       unnest(own_topic), unnest(target.topic), unnest(context_topic)
                WHERE own_syntax IS NOT NULL) dimension (syntax, target_syntax, topic, target_topic, context)) dense
$$;

-- The words that the target is joined to by "and" or "or": those after it, and those before it.
CREATE OR REPLACE FUNCTION conjuncts_of(target word_profiles)
RETURNS TABLE (after integer[], after_counts integer[], before integer[], before_counts integer[])
LANGUAGE sql STABLE AS $$
    SELECT after.contexts, after.counts, before.contexts, before.counts
    FROM built_relations conj
    LEFT JOIN triples_of(target.id, conj.id, 'syntax', target.triples) after ON true
    LEFT JOIN triples_of(target.id, -conj.id, 'syntax', target.triples) before ON true
    WHERE conj.name = 'conj'
$$;

-- ln(seen / expected) for a token on one side of a word; 0 where the token is unknown. Half a use on both
-- sides keeps it near 0 where little is seen and little expected.
CREATE OR REPLACE FUNCTION adjacency(word integer, on_side integer, other integer, expected float8)
RETURNS TABLE (value float8) LANGUAGE sql STABLE AS $$
    SELECT coalesce(max(ln((coalesce(value_at(other, others, counts), 0) + 0.5) / (expected + 0.5))), 0)
    FROM (SELECT others || '{}'::integer[] AS others, counts FROM built_adjacent
          WHERE (word_id, side) = (word, on_side) AND other IS NOT NULL OFFSET 0) adjacent
$$;

-- A candidate in one of context_slots: its dot products with the strongest components, its `uses` with the close
-- ones, and its count with the context word against the target's (`commoner`) and against chance (`fit`).
-- The 2 and the 0.3 smooth those ratios as in `adjacency`.
CREATE OR REPLACE FUNCTION slot_evidence(
    word integer, counted jsonb, relation integer, other integer, contexts integer[], weights real[], sharpened real[],
    close boolean[], target_seen integer, share float8)
RETURNS TABLE (product real, sharpened real, uses bigint, commoner float8, fit float8) LANGUAGE sql STABLE AS $$
    SELECT shared.product, shared.sharpened, own.seen + shared.uses,
           greatest(ln((own.seen + 2) / (target_seen + 2)::float8), 0),
           ln((own.seen + 0.3) / (coalesce(own.total * share, 0) + 0.3))
    FROM (SELECT triples.*, coalesce(value_at(other, triples.contexts, triples.counts), 0) AS seen
          FROM (SELECT) one LEFT JOIN triples_of(word, relation, 'syntax', counted) triples ON true OFFSET 0) own,
         LATERAL (SELECT sum(weight * greatest(own.pmis[place], 0)) AS product,
                         sum(sharp * greatest(own.pmis[place], 0)) AS sharpened,
                         coalesce(sum(own.counts[place]) FILTER (WHERE is_close AND context <> other), 0) AS uses
                  FROM (SELECT unnest(slot_evidence.contexts), width_bucket(unnest(slot_evidence.contexts), own.contexts),
                               unnest(weights), unnest(sharpened), unnest(close)
                        WHERE own.total IS NOT NULL) component (context, place, weight, sharp, is_close)
                  WHERE own.contexts[place] = context) shared
$$;
