-- Looking words and relations up.

-- name: readings
SELECT id, word, pos, count FROM readings(%(spelling)s)
GROUP BY id, word, pos, count ORDER BY max(weight) DESC, pos, word;

-- name: of_token
-- The words of which a token's spelling is the lemma, and those of which it has been a form.
-- A phrasal verb is its verb's token.
SELECT ARRAY(SELECT id FROM built_words
             WHERE (word = %(spelling)s OR (word ^@ (%(spelling)s || ' ') AND pos = 'v')) AND count > 0 ORDER BY id),
       ARRAY(SELECT DISTINCT word_id FROM built_forms
             WHERE (form = %(spelling)s OR form ^@ (%(spelling)s || ' ')) AND count > 0 ORDER BY word_id);

-- name: as_preposition
-- How often a verb has this word as a preposition, and so not as its particle.
SELECT coalesce(sum(total), 0)::bigint
FROM built_vectors v
WHERE v.word_id = (SELECT id FROM built_words WHERE word = %(verb)s AND pos = 'v') AND space = 'syntax'
  AND relation_id IN (SELECT id FROM built_relations WHERE name = 'pp_' || %(particle)s);

-- name: in_relation
-- Most compounds are names, but whoever asks about "bank" after "river" means the noun.
SELECT find_word(%(spelling)s, NULL, %(relation)s::integer, name_weight => 0.05);

-- name: by_ids
SELECT w.id, w.word, w.pos, w.count
FROM unnest(%(ids)b::integer[]) g (id), LATERAL (SELECT * FROM built_words w WHERE w.id = g.id OFFSET 0) w;

-- name: letters
-- Every word's id and part of speech, each as one run of bytes.
SELECT string_agg(int4send(id), ''), string_agg(pos, '') FROM built_words;

-- name: alike
-- Words to compare a misspelling with: the common ones, and those that start as it does.
SELECT word FROM (
    (SELECT word, count FROM built_words ORDER BY count DESC LIMIT 30000)
    UNION ALL
    (SELECT word, count FROM built_words WHERE word ^@ left(%(spelling)s, 3) AND count > 0 LIMIT 5000)
) w
WHERE abs(length(word) - length(%(spelling)s)) <= 2
GROUP BY word ORDER BY sum(count) DESC, word;

-- name: complete
SELECT id, word, pos, count FROM built_words
WHERE word ^@ %(prefix)s AND count > 0 ORDER BY count DESC, word, pos LIMIT %(top)s;

-- name: commonest
SELECT word FROM built_words WHERE pos = %(pos)s AND count > 0 ORDER BY count DESC, word LIMIT %(top)s;

-- name: commonest_ids
SELECT id FROM built_words WHERE pos = ANY (%(letters)s::text[]) AND count > 0
ORDER BY count DESC, word, pos LIMIT %(most)s;

-- name: neighbours
SELECT id, similarity
FROM (SELECT unnest(neighbours) AS id, unnest(similarities) AS similarity
      FROM built_neighbours WHERE word_id = %(word)s AND space = 'syntax') n
ORDER BY similarity DESC, id LIMIT %(most)s;

-- name: dense
-- The vectors as one run of bytes.
SELECT array_agg(word_id),
       string_agg(substr(array_send(CASE %(kind)s WHEN 'syntax' THEN syntax ELSE topic END), 21), '')
FROM built_embeddings WHERE word_id = ANY (%(ids)b::integer[]);

-- name: relations
SELECT id, name, counted FROM built_relations ORDER BY id;

-- name: context
SELECT entry, relation_id, word_id FROM read_context(%(context)s::text[]);

-- name: revision
SELECT revision FROM stored_state;

-- name: english
-- Whether the default parser suits the corpus: it parsed some of it, or the words are English.
SELECT EXISTS (SELECT FROM stored_documents WHERE model <> 'given')
    OR (SELECT coalesce(sum(count), 0) FROM built_words WHERE word IN ('the', 'and', 'be', 'of')) >= 0.02 * tokens
    OR EXISTS (SELECT FROM built_entries)
FROM built_state;
