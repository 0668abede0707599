-- Similar words: the default thesaurus, and the paper's cosine.
-- `id`, `profile` and `counted` come from ctxdb.core.profile.

-- name: blend
SELECT found.*
FROM (SELECT profile_of(%(id)s, %(profile)s::jsonb) OFFSET 0) word (target),
     similar_words(target, %(top)s::integer, %(wordnet)s) found;

-- name: cosine
SELECT w.word, w.pos, n.similarity::float8, w.count, 'corpus' AS source
FROM (SELECT unnest(neighbours) AS id, unnest(similarities) AS similarity FROM built_neighbours
      WHERE (word_id, space) = (%(id)s, 'syntax') ORDER BY similarity DESC) n,
     LATERAL (SELECT * FROM built_words w WHERE w.id = n.id OFFSET 0) w
WHERE w.pos = %(pos)s
ORDER BY n.similarity DESC, w.word LIMIT %(top)s;

-- name: blend_pair
-- One direction of a pair.
SELECT score, source
FROM blend('thesaurus', profile_of(%(id)s, %(profile)s::jsonb), '{}', ARRAY[%(other)s::text], %(wordnet)s,
           candidate_pos => %(other_pos)s, counted => %(counted)s::jsonb);

-- name: cosine_pair
-- Exact, also for two words that are too far apart to be listed as neighbours.
WITH cut AS (
    SELECT word_id, relation_id, context, pmi::float8 / sqrt(sum(pmi::float8 * pmi) OVER (PARTITION BY word_id)) AS value
    FROM (SELECT word_id, relation_id, unnest(contexts) AS context, unnest(counts) AS count, unnest(pmis) AS pmi
          FROM built_vectors WHERE word_id IN (%(id)s, %(other)s) AND space = 'syntax') v
    WHERE count >= %(similarity_min_count)s AND pmi >= %(similarity_min_pmi)s AND pmi <> 0
)
SELECT least(coalesce(sum(product), 0), 1)
FROM (SELECT min(value) * max(value) AS product FROM cut GROUP BY relation_id, context HAVING count(*) = 2) shared;

-- name: use
-- A use of a word: its paraphrases' scores and dense vectors, and its context's topic.
SELECT array_agg(b.word_id), array_agg(b.score),
       (SELECT context_topic(array_agg(word_id), array_agg(place)) FROM read_context(%(context)s::text[])
        WHERE word_id <> %(id)s)
FROM blend('proposals', profile_of(%(id)s, %(profile)s::jsonb), %(context)s::text[], NULL, %(wordnet)s) b
WHERE b.offered AND b.word_id IS NOT NULL;
