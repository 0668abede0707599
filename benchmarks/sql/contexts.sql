-- The triples from which a word's context is drawn.
SELECT relation, context, count FROM triples
WHERE word = %(word)s AND pos = %(pos)s AND context_pos IN ('n', 'v', 'a') AND context ~ '^[a-z]{3,}$'
  AND relation IN ('obj', 'obj_of', 'subj', 'subj_of', 'mod', 'mod_of', 'compound', 'compound_of')
ORDER BY relation, context, context_pos;
