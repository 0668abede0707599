-- Counts for keywords. An item is a word, or a collocation: a word, a relation and another word.
-- Items pass between the two sides by their spellings, since ids differ between corpora.
-- `sentences` are those of a side, or a sample of them.

-- name: size
SELECT CASE WHEN %(sentences)s::bigint[] IS NULL THEN (SELECT sum(count) FROM built_words)
            ELSE (SELECT sum((SELECT cardinality(array_remove(words, 0)) FROM built_sentences s WHERE s.id = i.id AND counted))
                  FROM unnest(%(sentences)s::bigint[]) i (id)) END::bigint;

-- name: candidates
-- The commonest words of these parts of speech, and the commonest collocations of two content words, with
-- the first and last sentence of each.
WITH tokens AS (
    SELECT s.id, unnest(words) AS word, unnest(relations) AS relation, words[unnest(heads)] AS head
    FROM unnest(%(sentences)s::bigint[]) i (id),
         LATERAL (SELECT * FROM built_sentences s WHERE s.id = i.id AND counted OFFSET 0) s
), lexical AS (
    SELECT id FROM built_relations WHERE id > 0 AND name ~ %(relations)s
), counts AS MATERIALIZED (
    SELECT word, head * linked AS head, relation * linked AS relation, count(*), min(id) AS first, max(id) AS last
    FROM (SELECT id, word, relation, coalesce(head, 0) AS head, (relation IN (TABLE lexical))::integer AS linked
          FROM tokens WHERE word > 0) t
    GROUP BY 1, 2, 3
)
(SELECT w.word, w.pos, '' AS relation, '' AS other, '' AS other_pos, c.count, first, last
 FROM (SELECT word, sum(count)::bigint AS count, min(first) AS first, max(last) AS last
       FROM counts GROUP BY word ORDER BY 2 DESC, 1 OFFSET 0) c,
      LATERAL (SELECT word, pos FROM built_words WHERE id = c.word AND pos = ANY (%(letters)s::text[]) OFFSET 0) w
 LIMIT %(words)s)
UNION ALL
(SELECT w.word, w.pos, (SELECT name FROM built_relations WHERE id = relation), o.word, o.pos, c.count, first, last
 FROM (SELECT * FROM counts WHERE head > 0 ORDER BY count DESC, head, relation, word OFFSET 0) c,
      LATERAL (SELECT word, pos FROM built_words WHERE id = c.head AND pos = ANY (%(letters)s::text[]) OFFSET 0) w,
      LATERAL (SELECT word, pos FROM built_words WHERE id = c.word AND pos = ANY (%(content)s::text[]) OFFSET 0) o
 LIMIT %(collocations)s);

-- name: counts
-- How often each given item occurs in these sentences; without sentences, in the whole corpus.
WITH given AS MATERIALIZED (
    SELECT place,
           (SELECT id FROM built_words w WHERE (w.word, w.pos) = (g.word, g.pos)) AS word,
           CASE relation WHEN '' THEN 0 ELSE (SELECT id FROM built_relations WHERE name = relation AND id > 0) END AS relation,
           CASE relation WHEN '' THEN 0 ELSE (SELECT id FROM built_words w WHERE (w.word, w.pos) = (g.other, g.other_pos)) END AS other
    FROM ROWS FROM (jsonb_to_recordset(%(items)s::jsonb) AS (word text, pos text, relation text, other text, other_pos text))
         WITH ORDINALITY g (word, pos, relation, other, other_pos, place)
), tokens AS MATERIALIZED (
    SELECT word, head * linked AS head, relation * linked AS relation, count(*)
    FROM (SELECT *, (relation IN (SELECT relation FROM given) AND head IN (SELECT word FROM given WHERE relation > 0))::integer AS linked
          FROM (SELECT unnest(words) AS word, unnest(relations) AS relation, words[unnest(heads)] AS head
                FROM unnest(%(sentences)s::bigint[]) i (id),
                     LATERAL (SELECT * FROM built_sentences s WHERE s.id = i.id AND counted OFFSET 0) s) t
          WHERE word > 0) t
    GROUP BY 1, 2, 3
)
SELECT place, count
FROM (SELECT word, 0 AS relation, 0 AS other, sum(count)::bigint AS count FROM tokens GROUP BY word
      UNION ALL
      SELECT head, relation, word, count FROM tokens WHERE head > 0) c
JOIN given USING (word, relation, other)
WHERE %(sentences)s::bigint[] IS NOT NULL
UNION ALL
SELECT place, (SELECT count FROM built_words WHERE id = given.word)
FROM given WHERE relation = 0 AND %(sentences)s::bigint[] IS NULL
UNION ALL
SELECT place, value_at(other, contexts, counts)
FROM (SELECT word, relation, array_agg(other) AS others, array_agg(place) AS places FROM given
      WHERE relation > 0 AND %(sentences)s::bigint[] IS NULL GROUP BY word, relation) g,
     LATERAL (SELECT contexts[:], counts[:] FROM built_vectors
              WHERE (word_id, relation_id, space) = (g.word, g.relation, 'syntax') OFFSET 0) v,
     unnest(others, places) u (other, place);

-- name: in_one_document
SELECT (SELECT document_id FROM stored_sentences WHERE id = first)
       = (SELECT document_id FROM stored_sentences WHERE id = last)
FROM unnest(%(firsts)s::bigint[], %(lasts)s::bigint[]) WITH ORDINALITY g (first, last, place) ORDER BY place;

-- name: documents
SELECT count(DISTINCT document_id) FROM stored_sentences WHERE id = ANY (%(sentences)s::bigint[]);
