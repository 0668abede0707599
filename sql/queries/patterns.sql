-- What the matcher needs besides the flat arrays.

-- name: attribute
SELECT texts, ids FROM built_attributes WHERE name = %(name)s;

-- name: relations
-- Those that give triples. An inverse has the opposite id.
SELECT id, name FROM built_relations WHERE counted;
