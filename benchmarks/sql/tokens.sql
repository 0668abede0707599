-- A share of the sentences for gensim, as their tokens in lower case.
SELECT (SELECT string_agg((SELECT lower(x.form) FROM stored_lexemes x WHERE x.id = t.id), ' ' ORDER BY t.place)
        FROM unnest(s.lexemes) WITH ORDINALITY t (id, place)),
       cardinality(s.lexemes)
FROM stored_sentences s TABLESAMPLE BERNOULLI (100 * %(share)s) REPEATABLE (%(seed)s);
