-- `contextualize`, as a user of SQL would put it.
SELECT * FROM contextualize(%(word)s, %(pos)s, ARRAY[%(context)s]);
