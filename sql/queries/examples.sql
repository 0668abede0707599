-- Concordances: sentences from the exemplars, the uses in them, and a page of lines.
-- Long lists go from one step to the next as the text of an array, which Python does not read.

-- name: first_sentences
-- The first `most` of some words' sentences, in an order that draws evenly on the whole corpus, without
-- reading the others: by grade if `graded`, then by steps of a large prime through each list.
WITH lists AS (
    SELECT *, sum(size) OVER (ORDER BY tier) - sum(size) OVER same AS better,
           (%(most)s::bigint + count(*) OVER same)::float8 / sum(size) OVER same AS share
    FROM (SELECT *, grade * %(graded)s::integer AS tier FROM built_exemplars WHERE word_id = ANY (%(words)s::integer[])) e
    WINDOW same AS (PARTITION BY tier)
), drawn AS MATERIALIZED (
    SELECT ids[mod(step * 2654435761, size) + 1] AS id, tier, (step + 0.5::float8) / size AS place,
           first_sentence, grade, word_id
    FROM lists,
         LATERAL (SELECT sentence_ids[:] AS ids OFFSET 0) unpacked,
         LATERAL (SELECT generate_series(0, least(size - 1, ceil(size * share))::bigint) AS step) steps
    WHERE better < %(most)s::bigint
)
SELECT ARRAY(SELECT id
             FROM (SELECT id, row_number() OVER (ORDER BY tier, place, first_sentence, grade, word_id) AS rank FROM drawn) d
             WHERE rank <= %(most)s::bigint GROUP BY id ORDER BY min(rank))::text;

-- name: sentences
-- Those that hold one of `words` and one of `also`: by grade if `graded`, then at random.
-- Two words' lists of one grade and stretch both ascend, so one is searched for the other's ids.
WITH found AS (
    SELECT DISTINCT id, grade
    FROM (SELECT e.grade, unnest(e.sentence_ids) AS id, other.ids
          FROM built_exemplars e
          LEFT JOIN LATERAL (SELECT sentence_ids[:] AS ids FROM built_exemplars o
                             WHERE o.word_id = ANY (%(also)s::integer[])
                               AND (o.grade, o.first_sentence) = (e.grade, e.first_sentence) OFFSET 0) other ON true
          WHERE e.word_id = ANY (%(words)s::integer[])) s
    WHERE (%(also)s::integer[] IS NULL OR ids[width_bucket(id, ids)] = id)
      AND (%(within)s::int8multirange IS NULL OR id <@ %(within)s::int8multirange)
      AND (%(among)s::bigint[] IS NULL OR id = ANY (%(among)s::bigint[]))
)
SELECT ARRAY(SELECT id FROM found
             ORDER BY grade * %(graded)s::integer, hashint8extended(id, %(seed)s) LIMIT %(most)s::bigint)::text,
       (SELECT count(*) FROM found);

-- name: counts
SELECT word_id, sum((SELECT cardinality(array_positions(words, word_id)) FROM built_sentences s WHERE s.id = e.id))::bigint
FROM (SELECT word_id, unnest(sentence_ids) AS id FROM built_exemplars WHERE word_id = ANY (%(words)s::integer[])) e
WHERE id <@ %(within)s::int8multirange
GROUP BY word_id;

-- name: spelled
-- The words that a token may be, with their counts: those with this lemma, and those with this form,
-- with the form's count. A phrasal verb is its verb's token.
SELECT id, count, true, count FROM built_words
WHERE (word = %(spelling)s OR (word ^@ (%(spelling)s || ' ') AND pos = 'v')) AND count > 0
  AND pos = coalesce(%(pos)s, pos)
UNION ALL
SELECT id, w.count, false, f.count FROM built_forms f JOIN built_words w ON w.id = f.word_id
WHERE (form = %(spelling)s OR (form ^@ (%(spelling)s || ' ') AND pos = 'v')) AND f.count > 0
  AND pos = coalesce(%(pos)s, pos);

-- name: as_preposition
-- How often a verb has this word as a preposition, and so not as its particle.
SELECT coalesce(sum(total), 0)::bigint
FROM built_vectors v
WHERE v.word_id = (SELECT id FROM built_words WHERE word = %(verb)s AND pos = 'v') AND space = 'syntax'
  AND relation_id IN (SELECT id FROM built_relations WHERE name = 'pp_' || %(particle)s);

-- name: uses
-- Each place in these sentences, in their order, where every slot and every link holds.
-- One of `anchors` stands `offset` tokens into the match.
WITH slots AS MATERIALIZED (
    SELECT * FROM jsonb_to_recordset(%(slots)s::jsonb)
        s (place integer, lemmas integer[], forms integer[], spelling text, capitals text, smalls text)
), links AS MATERIALIZED (
    SELECT * FROM jsonb_to_recordset(%(links)s::jsonb) l (word integer, relation integer, distance integer)
), found AS (
    SELECT i.id, first,
           first + %(length)s - 1  -- and the particle, if it follows its verb at once
           + CASE WHEN %(particle)s AND heads[first + 1] = first
                       AND relations[first + 1] = (SELECT min(id) FROM built_relations WHERE name = 'prt')
                  THEN 1 ELSE 0 END AS last
    FROM unnest(%(sentences)s::bigint[]) WITH ORDINALITY i (id, rank),
         LATERAL (SELECT words, heads, relations,
                         unnest(CASE WHEN cardinality(%(anchors)s::integer[]) = 1
                                     THEN array_positions(words, (%(anchors)s::integer[])[1])
                                     ELSE ARRAY(SELECT place
                                                FROM (SELECT unnest(words) AS word, generate_subscripts(words, 1) AS place) t
                                                WHERE word = ANY (%(anchors)s::integer[])) END) - %(offset)s AS first
                  FROM built_sentences s WHERE s.id = i.id OFFSET 0) s
    WHERE (%(slots)s::jsonb = '[]' OR NOT EXISTS (
        SELECT FROM slots
        WHERE CASE WHEN words[first + place] = ANY (lemmas) THEN false
                   WHEN words[first + place] = ANY (forms) THEN spelling IS DISTINCT FROM (
                       SELECT translate(form, capitals, smalls) FROM stored_lexemes
                       WHERE id = (SELECT lexemes[first + place] FROM stored_sentences t WHERE t.id = i.id))
                   ELSE true END
        OFFSET 0))
      AND (%(links)s::jsonb = '[]' OR NOT EXISTS (
        SELECT FROM links l
        WHERE NOT EXISTS (
            SELECT FROM (SELECT unnest(array_positions(words, l.word)) AS other) o,
                        (SELECT generate_series(first, first + %(length)s - 1) AS own) m
            WHERE (heads[other] = own AND relations[other] = l.relation)
               OR (heads[own] = other AND relations[own] = -l.relation)
               OR other = l.distance + CASE WHEN l.distance < 0 THEN first ELSE first + %(length)s - 1 END)
        OFFSET 0))
    ORDER BY rank, first
)
SELECT coalesce(array_agg(id), '{}')::text, coalesce(array_agg(first), '{}')::text,
       coalesce(array_agg(last), '{}')::text, count(*)
FROM found;

-- name: like
-- The uses whose sentences are most like a profile of weighted words: the best `most` of them.
WITH scored AS (
    SELECT u.*, s.likeness
    FROM unnest(%(sentences)s::bigint[], %(firsts)s::integer[], %(lasts)s::integer[]) WITH ORDINALITY u (id, first, last, rank),
         LATERAL (SELECT (SELECT sum(weights[width_bucket(word, profile)])
                          FROM (SELECT DISTINCT word FROM (SELECT unnest(words) AS word) t
                                WHERE word = ANY (%(profile)s::integer[])) t,
                               (SELECT %(profile)s::integer[] AS profile, %(weights)s::float8[] AS weights) p)
                         / sqrt(greatest(cardinality(words), 15)) / (1 + 0.2 * grade) AS likeness
                  FROM built_sentences s WHERE s.id = u.id OFFSET 0) s
), found AS (
    SELECT * FROM scored WHERE likeness > 0 ORDER BY likeness DESC, rank LIMIT %(most)s
)
SELECT coalesce(array_agg(id), '{}')::text, coalesce(array_agg(first), '{}')::text,
       coalesce(array_agg(last), '{}')::text, count(*)
FROM found;

-- name: neighbours
SELECT id, similarity
FROM (SELECT unnest(neighbours) AS id, unnest(similarities) AS similarity
      FROM built_neighbours WHERE word_id = %(word)s AND space = 'syntax') n
ORDER BY similarity DESC, id LIMIT %(top)s;

-- name: in_order
SELECT * FROM unnest((%(sentences)s::bigint[])[%(start)s::integer + 1:%(end)s],
                     (%(firsts)s::integer[])[%(start)s::integer + 1:%(end)s],
                     (%(lasts)s::integer[])[%(start)s::integer + 1:%(end)s]);

-- name: sorted
-- By the words before the match, nearest first; by the text after it; or by document.
SELECT u.id, first, last
FROM unnest(%(sentences)s::bigint[], %(firsts)s::integer[], %(lasts)s::integer[]) WITH ORDINALITY u (id, first, last, rank),
LATERAL (
    SELECT CASE %(sort)s
               WHEN 'left' THEN rtrim(lower(left(text, starts[first])))
               WHEN 'right' THEN coalesce(lower(substr(text, starts[last + 1] + 1)), '')
               WHEN 'document' THEN (SELECT name FROM stored_documents d WHERE d.id = document_id)
           END COLLATE "C" AS key
    FROM stored_sentences s WHERE s.id = u.id OFFSET 0
) s
ORDER BY CASE WHEN %(sort)s = 'left' THEN ARRAY[split_part(key, ' ', -1), split_part(key, ' ', -2), split_part(key, ' ', -3),
                                                split_part(key, ' ', -4), split_part(key, ' ', -5)] END,
         key, CASE WHEN %(sort)s = 'random' THEN hashint8extended(u.id, %(seed)s) END, u.id, first
OFFSET %(start)s LIMIT %(end)s::integer - %(start)s;

-- name: shapes
SELECT id, grade, substr(array_send(words), 21), substr(array_send(heads), 21)
FROM built_sentences WHERE id = ANY (%(sentences)s::bigint[]);

-- name: common
SELECT id, pos IN ('n', 'v', 'a', 'r') FROM built_words ORDER BY count DESC, word, pos LIMIT %(top)s;

-- name: lines
SELECT s.id, d.name, s.text, s.starts,
       (SELECT string_agg(text, ' ' ORDER BY id) FROM stored_sentences t
        WHERE t.id BETWEEN s.id - %(around)s AND s.id - 1 AND t.document_id + 0 = s.document_id),
       (SELECT string_agg(text, ' ' ORDER BY id) FROM stored_sentences t
        WHERE t.id BETWEEN s.id + 1 AND s.id + %(around)s AND t.document_id + 0 = s.document_id)
FROM stored_sentences s, LATERAL (SELECT name FROM stored_documents d WHERE d.id = s.document_id OFFSET 0) d
WHERE s.id = ANY (%(sentences)s::bigint[]);

-- name: linked
-- A few of the best-shaped sentences in which a word has this link, or any if there is none; no more is read.
SELECT t.text, b.grade, b.words
FROM linked_sentences(%(word)s, %(relation)s::integer, %(other)s::integer, NULL) b,
     LATERAL (SELECT text FROM stored_sentences t WHERE t.id = b.id OFFSET 0) t
LIMIT %(top)s;
