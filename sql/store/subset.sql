-- A scratch corpus that holds a seeded sample of another's sentences. It runs with the scratch
-- corpus on the search path; {source} is the other's schema.

-- name: vocabulary
INSERT INTO stored_lexemes SELECT * FROM {source}.stored_lexemes;
INSERT INTO stored_labels SELECT * FROM {source}.stored_labels;
INSERT INTO stored_sources (id, path) VALUES (1, 'sample');
CREATE VIEW all_sentences AS SELECT * FROM {source}.stored_sentences;
UPDATE stored_state SET settings = (SELECT settings - 'spaces' FROM {source}.stored_state);

-- name: grow
-- Add, as one document, the sentences whose hash lies between two shares. Each sample holds the last.
WITH sample AS (
    SELECT s.*, row_number() OVER (ORDER BY id) AS place FROM all_sentences s
    WHERE (hashint8extended(id, %(seed)s) & 1048575) / 1048576.0 <@ numrange(%(low)s::numeric, %(high)s::numeric)
), document AS (
    INSERT INTO stored_documents (source_id, key, digest, name, metadata, model, scheme, sentences, tokens)
    SELECT 1, float8send(%(high)s), '', 'sample', '{}', '', '', count(*), coalesce(sum(cardinality(heads)), 0)
    FROM sample
    RETURNING id, sentences
), added AS (
    INSERT INTO stored_sentences
    SELECT t.last_sentence + s.place, d.id, true, s.text, s.lexemes, s.heads, s.labels, s.starts
    FROM sample s, document d, stored_state t
)
UPDATE stored_state SET revision = revision + 1, last_sentence = last_sentence + (SELECT sentences FROM document);

-- name: close
DROP VIEW IF EXISTS all_sentences;
