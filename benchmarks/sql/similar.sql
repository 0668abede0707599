-- `similar`, as a user of SQL would put it.
SELECT * FROM thesaurus(%(word)s, %(pos)s);
