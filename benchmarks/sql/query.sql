-- `query`, as a user of SQL would put it.
SELECT * FROM paraphrases(%(word)s, %(pos)s, ARRAY[%(context)s]) LIMIT 10;
