-- Taking removed sentences out of the last build. They are subtracted as that build counted them, since
-- a token's word can depend on the rest of the corpus. 20_vectors.sql subtracts their triples.

-- name: open
CREATE UNLOGGED TABLE scratch_removed (LIKE next_sentences);

-- name: sentences
INSERT INTO scratch_removed SELECT b.* FROM built_sentences b JOIN stored_removed USING (id);
ANALYZE scratch_removed;
CREATE OR REPLACE VIEW prior_sentences AS
SELECT * FROM built_sentences b WHERE %(carried)s AND NOT EXISTS (SELECT FROM scratch_removed r WHERE r.id = b.id);
CREATE UNLOGGED TABLE scratch_uses (form text COLLATE "C", word_id integer, lost bigint, repeated boolean);

-- name: uses
-- Their forms. A repeat that is not counted still needs the forms that it has.
SELECT form, word, sum(lost), bool_or(repeated)
FROM (SELECT unnest(r.forms) AS form, unnest(s.words) AS word, s.counted::integer AS lost, false AS repeated
      FROM scratch_removed s JOIN stored_removed r USING (id)
      UNION ALL
      SELECT x.form, t.word, 0, true
      FROM (SELECT unnest(s.lexemes) AS lexeme, unnest(b.words) AS word
            FROM built_sentences b JOIN stored_sentences s USING (id) WHERE %(distinct_sentences)s AND NOT b.counted) t
      JOIN stored_lexemes x ON x.id = t.lexeme) u
WHERE word > 0
GROUP BY form, word;

-- name: copy_uses
COPY scratch_uses FROM STDIN (FORMAT binary);

-- name: forms
-- A form goes with its last use. WordNet's irregular forms, which have none, go with their word.
CREATE UNLOGGED TABLE scratch_kept_forms AS
WITH uses AS (
    SELECT CASE WHEN w.pos = 'v' AND w.word LIKE '%% %%' AND u.form NOT LIKE '%% %%'  -- as 10_words.sql spells it
                THEN u.form || substring(w.word FROM ' .*') ELSE u.form END AS form,
           u.word_id, sum(lost)::bigint AS lost, bool_or(repeated) AS repeated
    FROM scratch_uses u JOIN built_words w ON w.id = u.word_id
    GROUP BY 1, 2
), forms AS (
    SELECT form, word_id, count - coalesce(lost, 0) AS count, lost IS NULL AS untouched,
           count > coalesce(lost, 0) OR repeated IS TRUE AS used
    FROM built_forms LEFT JOIN uses USING (form, word_id)
)
SELECT form, word_id, count
FROM (SELECT *, bool_or(used) OVER (PARTITION BY word_id) AS word_used FROM forms) f
WHERE used OR (untouched AND word_used);
CREATE OR REPLACE VIEW prior_forms AS TABLE scratch_kept_forms;

-- name: relations
-- A relation can be named after a word, as pp_with is. One without triples may still stand in a sentence:
-- the first few show that for the common ones, and only a doubtful one takes a pass over all.
WITH doubtful AS MATERIALIZED (
    SELECT unnest(relations) AS id FROM scratch_removed
    EXCEPT SELECT relation_id FROM next_totals
    EXCEPT SELECT unnest(relations) FROM next_sentences
    EXCEPT SELECT unnest(relations) FROM (SELECT relations FROM built_sentences JOIN stored_sentences USING (id) LIMIT 1000) s
), gone AS (
    TABLE doubtful
    EXCEPT SELECT unnest(relations) FROM built_sentences b
           WHERE EXISTS (TABLE doubtful) AND relations && ARRAY(TABLE doubtful)
             AND NOT EXISTS (SELECT FROM scratch_removed r WHERE r.id = b.id)
)
DELETE FROM next_relations WHERE abs(id) IN (TABLE gone);

-- name: lost_words
CREATE UNLOGGED TABLE scratch_lost_words AS
SELECT id, word, pos FROM built_words b WHERE NOT EXISTS (SELECT FROM next_words n WHERE n.id = b.id);
ANALYZE scratch_lost_words;

-- The rest purge the tables that stay in place, in the transaction that switches to the new build.

-- name: purge_sentences
DELETE FROM built_sentences WHERE id IN (SELECT id FROM scratch_removed);

-- name: purge_exemplars
WITH gone AS (
    SELECT word_id, grade, e.first_sentence, array_agg(s.id) AS ids
    FROM (SELECT DISTINCT unnest(words) AS word_id, grade, id FROM scratch_removed WHERE counted) s
    JOIN built_exemplars e USING (word_id, grade)
    WHERE s.id - e.first_sentence BETWEEN 0 AND %(stretch)s - 1
    GROUP BY 1, 2, 3
), old AS (
    DELETE FROM built_exemplars e USING gone g
    WHERE (e.word_id, e.grade, e.first_sentence) = (g.word_id, g.grade, g.first_sentence)
    RETURNING e.word_id, e.grade, e.first_sentence,
              ARRAY(SELECT unnest(e.sentence_ids) EXCEPT SELECT unnest(g.ids) ORDER BY 1) AS ids
)
INSERT INTO built_exemplars SELECT word_id, grade, first_sentence, cardinality(ids), ids FROM old WHERE ids <> '{}';

-- name: purge_neighbours
-- Only a word that has neighbours is one.
UPDATE built_neighbours
SET (neighbours, similarities) = (
    SELECT coalesce(array_agg(id), '{}'), coalesce(array_agg(similarity), '{}')
    FROM unnest(neighbours, similarities) n (id, similarity) WHERE id NOT IN (SELECT id FROM scratch_lost_words))
WHERE EXISTS (SELECT FROM built_neighbours JOIN scratch_lost_words ON id = word_id)
  AND EXISTS (SELECT FROM (SELECT unnest(neighbours) AS id) n WHERE (id IN (SELECT id FROM scratch_lost_words)) IS TRUE);
DELETE FROM built_neighbours WHERE word_id IN (SELECT id FROM scratch_lost_words);

-- name: purge_thesaurus
UPDATE built_thesaurus
SET (neighbours, similarities) = (
    SELECT coalesce(array_agg(id), '{}'), coalesce(array_agg(similarity), '{}')
    FROM unnest(neighbours, similarities) n (id, similarity) WHERE id NOT IN (SELECT id FROM scratch_lost_words))
WHERE EXISTS (SELECT FROM built_thesaurus JOIN scratch_lost_words ON id = word_id)
  AND EXISTS (SELECT FROM (SELECT unnest(neighbours) AS id) n WHERE (id IN (SELECT id FROM scratch_lost_words)) IS TRUE);
DELETE FROM built_thesaurus WHERE word_id IN (SELECT id FROM scratch_lost_words);

-- name: purge_embeddings
DELETE FROM built_embeddings WHERE word_id IN (SELECT id FROM scratch_lost_words);

-- name: purge_adjacent
DELETE FROM built_adjacent WHERE word_id IN (SELECT id FROM scratch_lost_words);
UPDATE built_adjacent
SET (others, counts) = (
    SELECT coalesce(array_agg(id), '{}'), coalesce(array_agg(count), '{}')
    FROM unnest(others, counts) n (id, count) WHERE id NOT IN (SELECT id FROM scratch_lost_words))
WHERE EXISTS (TABLE scratch_lost_words)
  AND EXISTS (SELECT FROM (SELECT unnest(others) AS id) n WHERE (id IN (SELECT id FROM scratch_lost_words)) IS TRUE);

-- name: purge_entries
-- A lost word's entry, and those that were there only as its synonyms and relatives (links of kind 0 and 1).
WITH lost AS MATERIALIZED (
    SELECT e.id FROM built_entries e JOIN scratch_lost_words USING (word, pos)
), kin AS NOT MATERIALIZED (
    SELECT entry_id, id FROM (SELECT entry_id, unnest(others) AS id, unnest(kinds) AS kind FROM built_senses) l
    WHERE kind <= 1
), doubtful AS MATERIALIZED (
    SELECT id FROM kin WHERE entry_id = ANY (ARRAY(TABLE lost))
    EXCEPT SELECT e.id FROM built_entries e JOIN built_words USING (word, pos)
)
DELETE FROM built_entries
WHERE id IN (TABLE doubtful
             EXCEPT SELECT id FROM kin WHERE EXISTS (TABLE doubtful) AND entry_id NOT IN (TABLE lost)
             UNION TABLE lost);
ANALYZE built_entries (word);

-- name: purge_senses
DELETE FROM built_senses s WHERE NOT EXISTS (SELECT FROM built_entries e WHERE e.id = s.entry_id);
UPDATE built_senses
SET (words, shares) = (
        SELECT coalesce(array_agg(id), '{}'), coalesce(array_agg(share), '{}')
        FROM unnest(words, shares) n (id, share) WHERE id NOT IN (SELECT id FROM scratch_lost_words)),
    mentioned = ARRAY(SELECT id FROM unnest(mentioned) id WHERE id NOT IN (SELECT id FROM scratch_lost_words))
WHERE EXISTS (SELECT FROM (SELECT unnest(words || mentioned) AS id) n
              WHERE (id IN (SELECT id FROM scratch_lost_words)) IS TRUE);
