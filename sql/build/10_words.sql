-- Words, their forms and their frequencies. Between `open` and `count`, ctxdb.build.analysis reads
-- the stored parses and writes next_sentences.

-- name: open
CREATE UNLOGGED TABLE scratch_words (
    id integer PRIMARY KEY, word text COLLATE "C" NOT NULL, pos text COLLATE "C" NOT NULL, UNIQUE (word, pos)
);
CREATE UNLOGGED TABLE scratch_forms (form text COLLATE "C" NOT NULL, word_id integer NOT NULL, count bigint);
CREATE UNLOGGED TABLE scratch_repeats (id bigint PRIMARY KEY);
INSERT INTO scratch_words SELECT id, word, pos FROM prior_words;
INSERT INTO next_relations SELECT * FROM prior_relations;
INSERT INTO next_sentences SELECT * FROM prior_sentences;

-- name: repeats
WITH repeats AS (
    INSERT INTO scratch_repeats
    SELECT id
    FROM (SELECT id, row_number() OVER (PARTITION BY hashtextextended(text, 0) ORDER BY id) AS seen
          FROM stored_sentences) s
    WHERE seen > 1
    RETURNING 1
)
SELECT count(*) FROM repeats;

-- name: read
-- The next sentences, each array of all of them as one run of bytes.
SELECT array_agg(id), array_agg(id IN (SELECT id FROM scratch_repeats
                                       WHERE %(distinct_sentences)s AND id BETWEEN %(first)s AND %(last)s)),
       array_agg(document_id IN (SELECT id FROM stored_documents WHERE model = 'given')),
       array_agg(cardinality(lexemes)),
       string_agg(substr(array_send(lexemes), 21), ''), string_agg(substr(array_send(heads), 21), ''),
       string_agg(substr(array_send(labels), 21), '')
FROM stored_sentences
WHERE id BETWEEN %(first)s AND %(last)s;

-- name: stretches
-- Ranges of sentence ids that hold about `size` tokens each.
SELECT min(id), max(id)
FROM (SELECT id, sum(cardinality(heads)) OVER (ORDER BY id) / %(size)s AS stretch
      FROM stored_sentences WHERE id > %(since)s) s
GROUP BY stretch ORDER BY 1;

-- name: lexemes
SELECT form, lemma, pos, tag, '' FROM stored_lexemes WHERE id = ANY (%(ids)b::integer[]) ORDER BY id;

-- name: labels
SELECT label FROM stored_labels ORDER BY id;

-- name: intern_words
WITH given AS MATERIALIZED (
    SELECT g.*, (SELECT w.id FROM scratch_words w WHERE w.word = g.word AND w.pos = g.pos) AS id
    FROM unnest(%(word)b::text[], %(pos)b::text[]) WITH ORDINALITY g (word, pos, place)
), numbered AS (
    SELECT *, (SELECT coalesce(max(id), 0) FROM scratch_words)
              + count(*) FILTER (WHERE id IS NULL) OVER (ORDER BY place) AS new_id
    FROM given
), added AS (
    INSERT INTO scratch_words SELECT new_id, word, pos FROM numbered WHERE id IS NULL
)
SELECT coalesce(id, new_id) FROM numbered ORDER BY place;

-- name: intern_relations
WITH numbered AS (
    SELECT g.*, r.id, (SELECT coalesce(max(id), 0) FROM next_relations)
                      + count(*) FILTER (WHERE r.id IS NULL) OVER (ORDER BY place) AS new_id
    FROM unnest(%(name)b::text[], %(inverse)b::text[]) WITH ORDINALITY g (name, inverse, place)
    LEFT JOIN next_relations r ON r.name = g.name AND r.id > 0
), added AS (
    INSERT INTO next_relations
    SELECT side.id, side.name, inverse <> ''
    FROM numbered n, LATERAL (VALUES (new_id, name), (-new_id, inverse)) side (id, name)
    WHERE n.id IS NULL AND side.name <> ''
)
SELECT coalesce(id, new_id) FROM numbered ORDER BY place;

-- name: copy_sentences
COPY next_sentences FROM STDIN (FORMAT binary);

-- name: copy_forms
COPY scratch_forms FROM STDIN (FORMAT binary);

-- name: count
INSERT INTO next_forms
SELECT form, word_id, sum(count)
FROM (SELECT CASE WHEN w.pos = 'v' AND w.word LIKE '%% %%' AND f.form NOT LIKE '%% %%'  -- "gave up"
                  THEN f.form || substring(w.word FROM ' .*') ELSE f.form END AS form, f.word_id, f.count
      FROM scratch_forms f JOIN scratch_words w ON w.id = f.word_id
      UNION ALL
      TABLE prior_forms) f
GROUP BY word_id, form;

INSERT INTO next_words
SELECT w.id, w.word, w.pos, f.count
FROM scratch_words w JOIN (SELECT word_id, sum(count) AS count FROM next_forms GROUP BY word_id) f ON f.word_id = w.id
ORDER BY w.id;

CREATE UNIQUE INDEX ON next_words (word, pos) INCLUDE (id, count);
CREATE INDEX ON next_words (count);
CREATE INDEX ON next_forms (form) INCLUDE (word_id, count);
CREATE INDEX ON next_forms (word_id);
CREATE INDEX ON next_relations (name);
ALTER TABLE next_sentences ADD PRIMARY KEY (id);
ANALYZE next_words, next_relations, next_sentences;
DROP TABLE scratch_words, scratch_forms, scratch_repeats;
