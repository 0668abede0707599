-- What ctxdb.core.profile needs to describe some uses as the built tables describe a word.
-- Arrays come as runs of bytes. A dimension is a relation and a context: relation · 2³² + context.

-- name: context_totals
-- n(·, relation, context) of each dimension: the context's own total under the inverse.
SELECT string_agg(int8send(coalesce((SELECT total FROM built_vectors
                                     WHERE (word_id, relation_id, space) = (context, -relation, %(space)s)), 0)),
                  '' ORDER BY place)
FROM unnest(%(relations)b::integer[], %(contexts)b::integer[]) WITH ORDINALITY dimension (relation, context, place);

-- name: relation_totals
SELECT relation_id, total FROM built_totals WHERE %(space)s = 'syntax'
UNION ALL
SELECT 0, (SELECT sum(total)::bigint FROM built_vectors WHERE space = %(space)s) WHERE %(space)s <> 'syntax';

-- name: fillers
-- The words that have each dimension. PMI is symmetric, so they are its context's triples under the inverse.
SELECT array_agg(place - 1), array_agg(cardinality(contexts)), string_agg(substr(array_send(contexts), 21), ''),
       string_agg(substr(array_send(counts), 21), ''), string_agg(substr(array_send(pmis), 21), '')
FROM unnest(%(relations)b::integer[], %(contexts)b::integer[]) WITH ORDINALITY dimension (relation, context, place),
     triples_of(context, -relation);

-- name: triples
-- Of these words, in the relations where a triple could reach `least`.
SELECT array_agg(word_id), array_agg(relation_id), array_agg(cardinality(contexts)),
       string_agg(substr(array_send(contexts), 21), ''), string_agg(substr(array_send(counts), 21), ''),
       string_agg(substr(array_send(pmis), 21), '')
FROM unnest(%(words)b::integer[]) word (id),
     LATERAL (SELECT * FROM built_vectors WHERE word_id = id AND space = 'syntax' AND total >= %(least)s OFFSET 0) own;

-- name: listed
-- The words that have dense vectors, commonest first, and whether a list may hold them.
SELECT array_agg(w.id ORDER BY w.count DESC, w.id), array_agg(listed.plain ORDER BY w.count DESC, w.id)
FROM built_thesaurus listed, LATERAL (SELECT id, count FROM built_words WHERE id = listed.word_id OFFSET 0) w;

-- name: has_wordnet
SELECT EXISTS (SELECT FROM built_entries);

-- name: spellings
-- As the build reads a gloss: for each form the likeliest word that has dense vectors or is a function word.
SELECT DISTINCT ON (spelled.form) spelled.form, w.id, w.pos = 'f', w.count
FROM (SELECT form, word_id, count FROM built_forms WHERE form = ANY (%(forms)s::text[])
      UNION ALL
      SELECT word, id, 0 FROM built_words WHERE word = ANY (%(forms)s::text[])) spelled,
     LATERAL (SELECT * FROM built_words WHERE id = spelled.word_id OFFSET 0) w
WHERE w.pos = 'f' AND w.count > 1 OR (SELECT true FROM built_embeddings WHERE word_id = w.id)
ORDER BY spelled.form, spelled.count DESC, w.count DESC, w.word, w.pos;

-- name: entry_words
SELECT e.id, w.id FROM built_entries e JOIN built_words w USING (word, pos)
WHERE e.id = ANY (%(entries)b::integer[]) AND w.count > 0;

-- name: senses
-- A profile's WordNet entry, with the chances that a topic gives its senses in the place of their priors.
SELECT jsonb_build_object(
           'entry', min((target).entry), 'definition', unit_sum(array_agg(sense.definition), array_agg(chance)),
           'senses', jsonb_agg(to_jsonb(sense) || jsonb_build_object('prior', chance)))
FROM (SELECT profile_of(%(id)s, %(profile)s::jsonb) OFFSET 0) word (target),
     likely_senses(target, %(topic)s::real[], NULL, NULL) sense
HAVING count(*) > 0;
