-- The text of the uses that ctxdb.core has found.

-- name: lines
SELECT s.id, d.name, s.text, s.starts,
       (SELECT string_agg(text, ' ' ORDER BY id) FROM stored_sentences t
        WHERE t.id BETWEEN s.id - %(around)s AND s.id - 1 AND t.document_id + 0 = s.document_id),
       (SELECT string_agg(text, ' ' ORDER BY id) FROM stored_sentences t
        WHERE t.id BETWEEN s.id + 1 AND s.id + %(around)s AND t.document_id + 0 = s.document_id)
FROM stored_sentences s, LATERAL (SELECT name FROM stored_documents d WHERE d.id = s.document_id OFFSET 0) d
WHERE s.id = ANY (%(sentences)b::bigint[]);

-- name: texts
SELECT s.text
FROM unnest(%(sentences)b::bigint[]) WITH ORDINALITY g (id, place) JOIN stored_sentences s USING (id)
ORDER BY g.place;

-- name: names
SELECT coalesce(d.name, '')
FROM unnest(%(documents)b::bigint[]) WITH ORDINALITY g (id, place) LEFT JOIN stored_documents d USING (id)
ORDER BY g.place;

-- name: common
SELECT id, pos IN ('n', 'v', 'a', 'r') FROM built_words ORDER BY count DESC, word, pos LIMIT %(top)s;
