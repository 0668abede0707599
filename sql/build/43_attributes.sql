-- The texts that patterns match, which ctxdb.build.attributes reads here and numbers.

-- name: read
-- The lexemes' ids as one run of bytes, and one attribute of theirs as lines. Only the lemma is mended.
SELECT substr(array_send(array_agg(id)), 21), string_agg(replace(value, E'\n', ' '), E'\n')
FROM (SELECT id, CASE %(name)s WHEN 'word' THEN form WHEN 'lemma' THEN coalesce(m.lemma, nullif(l.lemma, ''), form)
                               WHEN 'upos' THEN l.pos WHEN 'tag' THEN tag WHEN 'feats' THEN features END
      FROM stored_lexemes l LEFT JOIN next_lexemes m ON m.lexeme_id = l.id AND %(name)s = 'lemma'
      WHERE %(name)s <> 'deprel'
      UNION ALL
      SELECT id, label FROM stored_labels WHERE %(name)s = 'deprel') t (id, value);

-- name: write
INSERT INTO next_attributes VALUES (%(name)s, %(texts)b, %(ids)b);
