-- Fills a new corpus with a share of another's stored documents, less one in a hundred of those.
INSERT INTO stored_sources SELECT * FROM {source}.stored_sources;
INSERT INTO stored_lexemes SELECT * FROM {source}.stored_lexemes;
INSERT INTO stored_labels SELECT * FROM {source}.stored_labels;
INSERT INTO stored_documents SELECT * FROM {source}.stored_documents WHERE id = ANY ({kept}::bigint[]);
INSERT INTO stored_sentences
SELECT * FROM {source}.stored_sentences WHERE document_id = ANY ({kept}::bigint[]);
UPDATE stored_state
SET revision = 1, (last_sentence, settings) = (SELECT last_sentence, settings FROM {source}.stored_state);
SELECT setval(pg_get_serial_sequence('stored_sources', 'id'), max(id)) FROM stored_sources;
SELECT setval(pg_get_serial_sequence('stored_documents', 'id'), max(id)) FROM stored_documents;
ANALYZE stored_documents, stored_sentences, stored_lexemes;
