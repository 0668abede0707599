-- Reading the flat arrays' chunks, and taking removed documents out of them.

-- name: version
-- The corpus, what its chunks hold, and whether they may hold a document that has been removed.
SELECT (SELECT relnamespace::bigint FROM pg_class WHERE oid = 'stored_state'::regclass),
       (SELECT sha256(coalesce(string_agg(digest, '' ORDER BY first_sentence), '')) FROM built_chunks),
       s.removals, EXISTS (SELECT FROM built_chunks c WHERE c.removals <> s.removals)
FROM stored_state s;

-- name: schemas
SELECT relnamespace::bigint FROM pg_class WHERE relname = 'built_chunks';

-- name: documents
SELECT coalesce(string_agg(int8send(id), '' ORDER BY id), '') FROM stored_documents;

-- name: last_relation
SELECT coalesce(max(id), 0) FROM built_relations;

-- name: sentences
SELECT first_sentence, sentence_ids, document_ids, lengths, grades FROM built_chunks ORDER BY first_sentence;

-- name: firsts
SELECT first_sentence FROM built_chunks ORDER BY first_sentence;

-- name: column
SELECT sentence_ids, lengths,
       CASE %(column)s WHEN 'lexemes' THEN lexemes WHEN 'words' THEN words WHEN 'heads' THEN heads
                       WHEN 'relations' THEN relations WHEN 'labels' THEN labels END
FROM built_chunks WHERE first_sentence = %(first_sentence)s;

-- name: tokens
SELECT lexemes, words, heads, relations, labels FROM built_chunks WHERE first_sentence = %(first_sentence)s;

-- name: rewrite
UPDATE built_chunks
SET (digest, sentence_ids, document_ids, lengths, grades, lexemes, words, heads, relations, labels)
  = (%(digest)b, %(sentence_ids)b, %(document_ids)b, %(lengths)b, %(grades)b,
     %(lexemes)b, %(words)b, %(heads)b, %(relations)b, %(labels)b)
WHERE first_sentence = %(first_sentence)s;

-- name: purged
UPDATE built_chunks SET removals = (SELECT removals FROM stored_state);
