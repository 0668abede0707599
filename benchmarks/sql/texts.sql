-- Some documents as plain text again.
SELECT string_agg(CASE WHEN opens_paragraph THEN E'\n\n' ELSE ' ' END || text, '' ORDER BY id) AS text
FROM sentences WHERE document_id = ANY (%(ids)s::bigint[]) GROUP BY document_id ORDER BY document_id;
