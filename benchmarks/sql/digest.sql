-- A digest of all triples and their weights that depends on no id and no order.
SELECT count(*) AS triples, sum(hashtextextended(word || pos || relation || context || context_pos, count)) AS counts,
       sum(pmi) AS weights
FROM triples;
