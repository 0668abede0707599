-- Word sketches. With f the collocate's frequency:
--
--     logDice(w, r, w') = 14 + log2( 2·n(w,r,w') / ( n(w,r,·) + f(w') ) )

-- name: relations
SELECT r.id, r.name FROM built_relations r WHERE counted;

-- name: collocations
-- The best of each relation. Dice is below 2·n / n(w,r,·), so the commonest collocates set a
-- count under which no other can be among the best, and its frequency need not be looked up.
SELECT v.relation_id, c.id AS word_id, c.word, c.pos, c.count, v.total, 14 + ln(c.dice) / ln(2) AS logdice, c.pmi::float8
FROM built_vectors v,
LATERAL (
    WITH seen AS MATERIALIZED (
        SELECT * FROM (SELECT unnest(v.contexts) AS id, unnest(v.counts) AS count, unnest(v.pmis) AS pmi) s
        WHERE count >= %(min_count)s
    ), bar AS (
        SELECT s.count::float8 * v.total / (v.total + (SELECT w.count FROM built_words w WHERE w.id = s.id)) AS count
        FROM (SELECT * FROM seen WHERE count > 1 ORDER BY count DESC LIMIT 3 * %(top)s::bigint) s
        ORDER BY 1 DESC OFFSET %(top)s - 1 LIMIT 1
    )
    SELECT s.*, w.word, w.pos, 2 * s.count::float8 / (v.total + w.count) AS dice
    FROM seen s, LATERAL (SELECT * FROM built_words w WHERE w.id = s.id OFFSET 0) w
    WHERE s.count >= coalesce((TABLE bar), 0)
    ORDER BY dice DESC, s.count DESC, w.word, w.pos LIMIT %(top)s
) c
WHERE v.word_id = %(word)s AND v.space = 'syntax' AND v.total >= %(least)s
  AND (%(relations)s::integer[] IS NULL OR v.relation_id = ANY (%(relations)s::integer[]));

-- name: given
-- The same figures for the given collocates.
SELECT v.relation_id, w.id AS word_id, w.word, w.pos, c.count, v.total,
       14 + ln(2 * c.count::float8 / (v.total + w.count)) / ln(2) AS logdice, c.pmi::float8
FROM (SELECT relation, array_agg(id) AS ids
      FROM unnest(%(relations)s::integer[], %(words)s::integer[]) g (relation, id) GROUP BY relation) g,
     LATERAL (SELECT relation_id, total, contexts[:], counts[:], pmis[:] FROM built_vectors  -- a slice unpacks once
              WHERE (word_id, relation_id, space) = (%(word)s, g.relation, 'syntax') OFFSET 0) v,
     LATERAL (SELECT id, value_at(id, contexts, counts) AS count, value_at(id, contexts, pmis) AS pmi
              FROM unnest(g.ids) id) c,
     LATERAL (SELECT * FROM built_words w WHERE w.id = c.id OFFSET 0) w
WHERE c.count > 0;

-- name: meetings
-- A word's triples in some sentences, with the first and last sentence of each. Word 0 counts its uses.
WITH uses AS MATERIALIZED (
    SELECT s.*, unnest(array_positions(words, %(word)s::integer)) AS place
    FROM unnest(%(sentences)s::bigint[]) i (id),
         LATERAL (SELECT id, words, heads, relations FROM built_sentences s WHERE s.id = i.id OFFSET 0) s
), links AS (
    SELECT id, -relations[place] AS relation, words[heads[place]] AS other FROM uses
    UNION ALL
    SELECT id, relations[child], words[child]
    FROM (SELECT *, unnest(array_positions(heads, place::smallint)) AS child FROM uses) u
)
SELECT relation, other, w.word, w.pos, c.count, sum(c.count) OVER (PARTITION BY relation)::bigint, first, last
FROM (SELECT relation, other, count(*), min(id) AS first, max(id) AS last FROM links
      WHERE other > 0 AND relation IN (SELECT id FROM built_relations WHERE counted)
      GROUP BY relation, other) c,
     LATERAL (SELECT word, pos FROM built_words WHERE id = c.other OFFSET 0) w
UNION ALL
SELECT 0, 0, '', '', count(*), 0, 0, 0 FROM uses;

-- name: marginals
-- n(word, relation, ·) in some sentences, keyed by word · 2³² + relation, as two runs of bytes.
-- Word 0 stands for every word, and relation 0 for a word's frequency.
WITH tokens AS MATERIALIZED (
    SELECT *
    FROM (SELECT unnest(words) AS word, unnest(relations) AS relation, words[unnest(heads)] AS head
          FROM unnest(%(sentences)s::bigint[]) i (id),
               LATERAL (SELECT * FROM built_sentences s WHERE s.id = i.id AND counted OFFSET 0) s) t
    WHERE word > 0
), dependents AS MATERIALIZED (
    SELECT word, relation, count(*) AS frequency, count(*) FILTER (WHERE head > 0) FROM tokens GROUP BY word, relation
), marginals (word, relation, count) AS (
    SELECT head, relation, count(*) FROM tokens WHERE head > 0 GROUP BY head, relation
    UNION ALL
    SELECT word, -relation, count FROM dependents
    UNION ALL
    SELECT word, 0, sum(frequency)::bigint FROM dependents GROUP BY word
    UNION ALL
    SELECT 0, relation, sum(count)::bigint FROM dependents GROUP BY relation
    UNION ALL
    SELECT 0, 0, count(*) FROM tokens
)
SELECT string_agg(int8send((word::bigint << 32) + relation), ''), string_agg(int8send(count), '') FROM marginals;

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
FROM (SELECT id, unnest(array_positions(words, %(word)s::integer))::smallint AS place, heads, relations
      FROM unnest(%(sentences)s::bigint[]) i (id),
           LATERAL (SELECT words, heads, relations FROM built_sentences s WHERE s.id = i.id OFFSET 0) s) b,
LATERAL (SELECT heads, labels, lexemes FROM stored_sentences s WHERE s.id = b.id OFFSET 0) s,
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
