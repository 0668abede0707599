-- Items pass between the two sides of `keywords` by their spellings, since ids differ between corpora.

-- name: look_up
-- For each word or collocation its ids, 0 for what the corpus lacks, and its count in the whole corpus.
WITH given AS MATERIALIZED (
    SELECT g.place, coalesce(w.id, 0) AS word, coalesce(r.id, 0) AS relation, coalesce(o.id, 0) AS other,
           CASE g.relation WHEN '' THEN w.count END AS count
    FROM ROWS FROM (jsonb_to_recordset(%(items)s::jsonb) AS (word text, pos text, relation text, other text, other_pos text))
         WITH ORDINALITY g (word, pos, relation, other, other_pos, place)
    LEFT JOIN LATERAL (SELECT id, count FROM built_words w WHERE (w.word, w.pos) = (g.word, g.pos) OFFSET 0) w ON true
    LEFT JOIN LATERAL (SELECT id FROM built_words o WHERE (o.word, o.pos) = (g.other, g.other_pos) OFFSET 0) o ON true
    LEFT JOIN built_relations r ON r.name = g.relation AND r.id > 0
), seen AS (
    SELECT u.place, value_at(u.other, v.contexts, v.counts) AS count
    FROM (SELECT word, relation, array_agg(other) AS others, array_agg(place) AS places
          FROM given WHERE relation > 0 GROUP BY word, relation) g,
         LATERAL (SELECT contexts[:], counts[:] FROM built_vectors
                  WHERE (word_id, relation_id, space) = (g.word, g.relation, 'syntax') OFFSET 0) v,
         unnest(g.others, g.places) u (other, place)
)
SELECT word, relation, other, coalesce(g.count, s.count, 0) FROM given g LEFT JOIN seen s USING (place) ORDER BY place;
