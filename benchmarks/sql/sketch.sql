-- The nearest that the views come to `sketch`: the ten commonest collocates in each relation.
SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY relation ORDER BY count DESC) AS place
               FROM weights WHERE word = %(word)s AND pos = %(pos)s) t
WHERE place <= 10;
