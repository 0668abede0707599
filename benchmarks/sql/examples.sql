-- The nearest that the views come to `examples`.
SELECT * FROM exemplars WHERE word = %(word)s AND pos = %(pos)s LIMIT 20;
