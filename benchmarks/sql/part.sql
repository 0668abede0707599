-- A name that is past those of one document in a hundred.
SELECT percentile_disc(0.01) WITHIN GROUP (ORDER BY name COLLATE "C") AS name FROM documents;
