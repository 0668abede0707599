-- What the CoNLL-U export needs to give each token the lemma and tag that a build counts.

-- name: given
-- Those of these documents that came parsed.
SELECT id FROM stored_documents WHERE id = ANY (%(ids)b::bigint[]) AND model = 'given';
