-- Carrying a space over unchanged, and indexing all spaces.

-- name: keep_vectors
INSERT INTO next_vectors SELECT * FROM prior_vectors WHERE space = %(space)s;

-- name: index_vectors
CREATE UNIQUE INDEX ON next_vectors (word_id, relation_id, space) INCLUDE (total);
ANALYZE next_vectors (space, word_id, relation_id, total);
INSERT INTO next_totals SELECT relation_id, sum(total) FROM next_vectors WHERE relation_id > 0 GROUP BY relation_id;

-- name: index_neighbours
CREATE UNIQUE INDEX ON next_neighbours (word_id, space);
