-- What `export` writes. Each statement gives its rows in an order that does not depend on ids of words.

-- name: snapshot
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;

-- name: embedded_words
SELECT w.id, w.word, w.pos, w.count
FROM built_embeddings e JOIN built_words w ON w.id = e.word_id
WHERE w.count >= %(min_count)s
ORDER BY w.count DESC, w.word, w.pos;

-- name: triples
-- The view of that name. The words are sorted first, so that only one word's triples are sorted at a time.
SELECT w.word, w.pos, r.relation, c.word AS context, c.pos AS context_pos, t.count, t.pmi
FROM (SELECT * FROM built_words WHERE count > 0 ORDER BY word, pos OFFSET 0) w,
     LATERAL (SELECT relation_id, unnest(contexts) AS context, unnest(counts) AS count, unnest(pmis) AS pmi
              FROM built_vectors WHERE word_id = w.id AND space = 'syntax' AND total >= %(min_count)s) t,
     LATERAL (SELECT name COLLATE "C" AS relation FROM built_relations WHERE id = t.relation_id OFFSET 0) r,
     LATERAL (SELECT * FROM built_words WHERE id = t.context OFFSET 0) c
WHERE t.count >= %(min_count)s
ORDER BY w.word, w.pos, r.relation, t.count DESC, c.word, c.pos;

-- name: thesaurus
SELECT w.word, w.pos, t.word AS neighbour, t.pos AS neighbour_pos, t.similarity, t.source
FROM (SELECT w.* FROM built_thesaurus JOIN built_words w ON w.id = word_id
      WHERE w.count >= %(min_count)s ORDER BY w.word, w.pos OFFSET 0) w,
     thesaurus(w.word, w.pos, top => %(top)s) WITH ORDINALITY t
ORDER BY w.word, w.pos, t.ordinality;

-- name: nearest
-- A search engine knows no parts of speech, so only the words that have most of their spelling's uses.
SELECT w.id, w.word, w.pos, t.neighbours[:%(nearest)s]
FROM built_thesaurus t JOIN built_words w ON w.id = t.word_id
WHERE w.pos IN ('n', 'v', 'a', 'r') AND w.count >= %(min_count)s
  AND w.count >= %(share)s * (SELECT sum(o.count) FROM built_words o WHERE o.word = w.word)
ORDER BY w.word, w.pos;

-- name: documents
-- `shared`: another document has the name, blanks aside.
SELECT id, name, shared, metadata
FROM (SELECT id, name, count(*) OVER (PARTITION BY regexp_replace(name, %(blanks)s, '', 'g')) > 1 AS shared
      FROM stored_documents WHERE sentences > 0 AND (%(ids)b::bigint[] IS NULL OR id = ANY (%(ids)b::bigint[]))) d,
     LATERAL (SELECT metadata FROM stored_documents WHERE id = d.id OFFSET 0) m
ORDER BY id;

-- name: sentences
SELECT document_id, id, opens_paragraph, text, lexemes, heads, labels, starts
FROM stored_sentences
WHERE %(ids)b::bigint[] IS NULL OR document_id = ANY (%(ids)b::bigint[])
ORDER BY document_id, id;

-- name: lexemes
SELECT id, form, lemma, pos, tag, features FROM stored_lexemes WHERE id = ANY (%(ids)b::integer[]);

-- name: labels
SELECT id, label FROM stored_labels;
