-- Looking words up.

-- name: readings
SELECT id, word, pos, count FROM readings(%(spelling)s)
GROUP BY id, word, pos, count ORDER BY max(weight) DESC, pos, word;

-- name: in_relation
-- Most compounds are names, but whoever asks about "bank" after "river" means the noun.
SELECT find_word(%(spelling)s, NULL, (SELECT max(id) FROM built_relations WHERE name = %(relation)s), name_weight => 0.05);

-- name: by_ids
SELECT id, word, pos, count FROM built_words WHERE id = ANY (%(ids)s::integer[]);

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

-- name: relations
SELECT name FROM built_relations WHERE counted;

-- name: context
SELECT c.entry, c.relation_id, c.word_id, w.word, w.pos
FROM read_context(%(context)s::text[]) c LEFT JOIN built_words w ON w.id = c.word_id;

-- name: commonest
SELECT word FROM built_words WHERE pos = %(pos)s AND count > 0 ORDER BY count DESC, word LIMIT %(top)s;

-- name: english
-- Whether the default parser suits the corpus: it parsed some of it, or the words are English.
SELECT EXISTS (SELECT FROM stored_documents WHERE model <> 'given')
    OR (SELECT coalesce(sum(count), 0) FROM built_words WHERE word IN ('the', 'and', 'be', 'of')) >= 0.02 * tokens
    OR EXISTS (SELECT FROM built_entries)
FROM built_state;
