CREATE OR REPLACE VIEW blend_models AS
SELECT task, wordnet, pos, 0::float8 AS bias, array_fill(0.1::float8, ARRAY[24]) AS weights, array_fill(0::float8, ARRAY[24]) AS centres
FROM unnest(ARRAY['paraphrase', 'thesaurus']) task, unnest(ARRAY[true, false]) wordnet, unnest(ARRAY['n','v','a','r']) pos;
