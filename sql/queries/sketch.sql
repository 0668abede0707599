-- What a verb's sketch has besides collocates.

-- name: phrasal_verbs
-- With each, its particle's frequency.
SELECT id, word, pos, count,
       (SELECT coalesce(sum(count), 0)::bigint FROM built_words p WHERE p.word = split_part(w.word, ' ', -1))
FROM built_words w
WHERE word ^@ (%(verb)s || ' ') AND pos = 'v' AND count > 0;

-- name: patterns
-- Each use of a verb has one pattern. The passive is in the parser's own labels only; a past participle
-- with neither auxiliary nor object ("the fee charged") is passive too.
SELECT pattern, count(*)
FROM unnest(%(sentences)s::bigint[], %(places)s::smallint[]) u (id, place),
LATERAL (SELECT heads, relations FROM built_sentences b WHERE b.id = u.id OFFSET 0) b,
LATERAL (SELECT heads, labels, lexemes FROM stored_sentences s WHERE s.id = u.id OFFSET 0) s,
LATERAL (SELECT ARRAY(SELECT s.labels[unnest(array_positions(s.heads, place))]) AS labels,
                ARRAY(SELECT b.relations[unnest(array_positions(b.heads, place))]) AS relations OFFSET 0) below,
LATERAL (
    SELECT CASE
        WHEN below.labels && ARRAY(SELECT id FROM stored_labels WHERE label ~ 'pass|agent') THEN 'passive'
        WHEN below.relations && ARRAY(SELECT id FROM built_relations WHERE name = 'obj') THEN 'transitive'
        WHEN NOT below.relations && ARRAY(SELECT id FROM built_relations WHERE name IN ('aux', 'subj'))
             AND (SELECT tag IN ('VBN', 'VVN') OR features ~ 'Voice=Pass' FROM stored_lexemes WHERE id = lexemes[place])
            THEN 'passive'
        WHEN below.relations && ARRAY(SELECT id FROM built_relations WHERE name = 'ccomp') THEN 'clause'
        WHEN below.relations && ARRAY(SELECT id FROM built_relations WHERE name = 'xcomp') THEN 'complement'
        ELSE 'intransitive'
    END AS pattern OFFSET 0
) p
GROUP BY pattern ORDER BY 2 DESC, 1;
