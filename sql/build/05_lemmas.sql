-- The lexemes that are mended, which ctxdb.build.lemmas decides on before any word is counted.

-- name: language
-- A pipeline's name opens with its language. Files that came parsed do not say; English is the default parser's.
SELECT coalesce((SELECT split_part(model, '_', 1) FROM stored_documents WHERE model <> 'given' ORDER BY id LIMIT 1),
                substring(settings ->> 'model' FROM '^([a-z]{2,3})_(?:core|dep)_'), 'en')
FROM stored_state;

-- name: corrections
SELECT md5(coalesce(jsonb_agg(c ORDER BY form, pos)::text, '')) FROM stored_corrections c;

-- name: last
SELECT language, last_lexeme, corrections FROM built_mending;

-- name: last_mends
SELECT b.lexeme_id, b.lemma, b.pos, b.noun, b.reach
FROM built_lexemes b JOIN stored_lexemes l ON l.id = b.lexeme_id
WHERE b.fingerprint = hashtext(l.form || l.lemma || l.pos || l.tag);

-- name: lexemes
SELECT id, form, lemma, pos, tag FROM stored_lexemes ORDER BY id;

-- name: new_lexemes
-- With the older ones that stand beside them.
SELECT id, form, lemma, pos, tag FROM stored_lexemes
WHERE id IN (SELECT unnest(lexemes) FROM stored_sentences WHERE id > %(since)s
             UNION SELECT id FROM stored_lexemes WHERE id > %(last_lexeme)s)
ORDER BY id;

-- name: read
SELECT array_agg(document_id IN (SELECT id FROM stored_documents WHERE model = 'given')),
       substr(array_send(array_agg(cardinality(lexemes))), 21), string_agg(substr(array_send(lexemes), 21), '')
FROM stored_sentences
WHERE id BETWEEN %(first)s AND %(last)s;

-- name: write
INSERT INTO next_lexemes
SELECT m.*, hashtext(l.form || l.lemma || l.pos || l.tag)
FROM unnest(%(id)b::integer[], %(lemma)b::text[], %(pos)b::text[], %(noun)b::text[], %(reach)b::smallint[])
     m (id, lemma, pos, noun, reach)
JOIN stored_lexemes l USING (id);

-- name: record
INSERT INTO next_mending SELECT %(language)s, coalesce(max(id), 0), %(corrections)s FROM stored_lexemes;
