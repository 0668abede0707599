-- Recognising documents that are stored already, and storing new ones.

-- name: recognise
-- For each record: the stored document that it is, whether its key is taken, and else its twins: the
-- documents with its content that are in this source under another key, or elsewhere with the same id.
SELECT same.id,
       (SELECT true FROM stored_documents d WHERE (d.source_id, d.key) = (%(source)s, r.key)
        ORDER BY d.digest LIMIT 1),
       twins.*
FROM unnest(%(keys)b::bytea[], %(digests)b::bytea[], %(records)b::text[])
         WITH ORDINALITY r (key, digest, record, place)
LEFT JOIN LATERAL (SELECT d.id FROM stored_documents d
                   WHERE (d.source_id, d.key, d.digest) = (%(source)s, r.key, r.digest) LIMIT 1) same ON true,
LATERAL (SELECT array_agg(id), array_agg(source_id), array_agg(key)
         FROM (SELECT * FROM stored_documents d
               WHERE same.id IS NULL AND d.digest = r.digest
                 AND (d.source_id = %(source)s OR coalesce(d.record, '') = coalesce(r.record, ''))
               LIMIT 100) d) twins
ORDER BY r.place;

-- name: with_key
SELECT id, digest FROM stored_documents WHERE (source_id, key) = (%(source)s, %(key)s) ORDER BY id;

-- name: relocate
-- Its content is the same, so of its fields only the file and the folder can differ. Assigned ones stay.
WITH vacated AS (
    UPDATE stored_sources SET finished = NULL
    WHERE id IN (SELECT source_id FROM stored_documents WHERE id = ANY (%(ids)b::bigint[]))
      AND id <> %(source)s AND finished IS NOT NULL
)
UPDATE stored_documents d
SET source_id = %(source)s, key = m.key, name = m.name, record = m.record,
    metadata = m.metadata || (d.metadata - 'file' - 'folder')
FROM unnest(%(ids)b::bigint[], %(keys)b::bytea[], %(names)b::text[], %(records)b::text[], %(metadata)b::jsonb[])
    m (id, key, name, record, metadata)
WHERE d.id = m.id
  AND (d.source_id, d.key, d.name, d.metadata)
      <> (%(source)s, m.key, m.name, m.metadata || (d.metadata - 'file' - 'folder'));

-- name: new_ids
SELECT nextval(sequence)
FROM CAST(pg_get_serial_sequence('stored_documents', 'id') AS regclass) sequence, generate_series(1, %(count)s);

-- name: copy
COPY stored_documents (id, source_id, key, digest, name, record, metadata, model, scheme, sentences, tokens)
FROM STDIN (FORMAT binary);

-- name: extend
UPDATE stored_documents SET sentences = sentences + %(sentences)s, tokens = tokens + %(tokens)s WHERE id = %(id)s;

-- name: delete
WITH deleted AS (DELETE FROM stored_documents WHERE id = ANY (%(ids)b::bigint[]) RETURNING source_id),
removed AS (
    INSERT INTO stored_removed
    SELECT id, ARRAY(SELECT (SELECT form FROM stored_lexemes WHERE id = lexeme) FROM unnest(lexemes) lexeme)
    FROM stored_sentences WHERE document_id = ANY (%(ids)b::bigint[])
),
unfinished AS (UPDATE stored_sources SET finished = NULL WHERE id IN (SELECT source_id FROM deleted))
UPDATE stored_state SET revision = revision + 1, removals = removals + 1;

-- name: reserve_sentences
UPDATE stored_state SET revision = revision + 1, last_sentence = last_sentence + %(count)s
RETURNING last_sentence - %(count)s + 1;

-- name: copy_sentences
COPY stored_sentences (id, document_id, opens_paragraph, text, lexemes, heads, labels, starts)
FROM STDIN (FORMAT binary);

-- name: intern_lexemes
WITH given AS MATERIALIZED (
    SELECT g.*, (SELECT x.id FROM stored_lexemes x
                 WHERE x.form = g.form AND (x.lemma, x.pos, x.tag, x.features) = (g.lemma, g.pos, g.tag, g.features)
                 LIMIT 1) AS id
    FROM unnest(%(form)b::text[], %(lemma)b::text[], %(pos)b::text[], %(tag)b::text[], %(features)b::text[])
        WITH ORDINALITY g (form, lemma, pos, tag, features, place)
), numbered AS (
    SELECT *, (SELECT coalesce(max(id), 0) FROM stored_lexemes)
              + count(*) FILTER (WHERE id IS NULL) OVER (ORDER BY place) AS new_id
    FROM given
), added AS (
    INSERT INTO stored_lexemes SELECT new_id, form, lemma, pos, tag, features FROM numbered WHERE id IS NULL
)
SELECT coalesce(id, new_id) FROM numbered ORDER BY place;

-- name: intern_labels
WITH numbered AS (
    SELECT g.*, l.id, (SELECT coalesce(max(id), 0) FROM stored_labels)
                      + count(*) FILTER (WHERE l.id IS NULL) OVER (ORDER BY place) AS new_id
    FROM unnest(%(label)b::text[]) WITH ORDINALITY g (label, place) LEFT JOIN stored_labels l USING (label)
), added AS (
    INSERT INTO stored_labels SELECT new_id, label FROM numbered WHERE id IS NULL
)
SELECT coalesce(id, new_id) FROM numbered ORDER BY place;
