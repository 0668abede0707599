-- The words that could stand for a word in a context, best first.

CREATE OR REPLACE FUNCTION paraphrases(
    word text, pos text, context text[] DEFAULT '{}', method text DEFAULT 'similarity',
    candidates text[] DEFAULT NULL, space text DEFAULT 'syntax', weight text DEFAULT 'pmi')
RETURNS TABLE (word text, pos text, score float8, uses bigint, source text, contextualised boolean)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    WITH target AS MATERIALIZED (SELECT * FROM built_words WHERE id = (SELECT find_word($1, $2))),
    given AS MATERIALIZED (SELECT c, find_word(c, (SELECT pos FROM target)) AS id FROM unnest(candidates) c),
    scores AS MATERIALIZED (
        SELECT * FROM dot_products((SELECT id FROM target), context,
            CASE WHEN candidates IS NOT NULL THEN ARRAY(SELECT coalesce(id, 0) FROM given) END, method, space, weight))
    SELECT * FROM (
    SELECT g.c, (SELECT pos FROM target), s.score, 0::bigint, 'corpus', NOT s.basic
    FROM given g JOIN scores s ON s.word_id = coalesce(g.id, 0)
    UNION ALL
    SELECT w.word, w.pos, s.score, 0, 'corpus', NOT s.basic
    FROM scores s, LATERAL (SELECT * FROM built_words w WHERE w.id = s.word_id OFFSET 0) w, target t
    WHERE candidates IS NULL AND w.pos = t.pos AND w.id <> t.id AND s.score > 0) r
    ORDER BY 3 DESC, md5(c)
$$;
