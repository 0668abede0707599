-- The texts that patterns match, which ctxdb.build.attributes reads here and numbers.

-- name: read
-- The lexemes' ids as one run of bytes, and one attribute of theirs as lines.
SELECT substr(array_send(array_agg(id)), 21), string_agg(replace(value, E'\n', ' '), E'\n')
FROM (SELECT id, CASE %(name)s WHEN 'word' THEN form WHEN 'lemma' THEN coalesce(nullif(lemma, ''), form)
                               WHEN 'upos' THEN pos WHEN 'tag' THEN tag WHEN 'feats' THEN features END
      FROM stored_lexemes WHERE %(name)s <> 'deprel'
      UNION ALL
      SELECT id, label FROM stored_labels WHERE %(name)s = 'deprel') t (id, value);

-- name: write
INSERT INTO next_attributes VALUES (%(name)s, %(texts)b, %(ids)b);
