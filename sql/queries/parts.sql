-- Parts of a corpus, as ranges of sentence ids.

-- name: changes
SELECT revision, removals FROM stored_state;

-- name: ranges
-- Of the given documents, or of all that are stored. A document's sentences have consecutive ids, so the
-- one that the index gives first is the first if the last is where that puts it: two look-ups, not one a sentence.
SELECT lower(r), upper(r)
FROM unnest((
    SELECT range_agg(int8range(first, first + d.sentences)) * int8multirange(int8range(1, %(last_sentence)s::bigint + 1))
    FROM stored_documents d,
         LATERAL (SELECT id FROM stored_sentences WHERE document_id = d.id ORDER BY document_id LIMIT 1) guess,
         LATERAL (SELECT CASE d.id
                      WHEN (SELECT document_id FROM stored_sentences WHERE id = guess.id + d.sentences - 1) THEN guess.id
                      ELSE (SELECT min(id + 0) FROM stored_sentences WHERE document_id = d.id)
                  END AS first OFFSET 0) f
    WHERE %(documents)s::bigint[] IS NULL OR d.id = ANY (%(documents)s::bigint[])
)) r;
