-- What ctxdb.build.thesaurus reads and writes, and the indexes of all that `blend` uses.

-- name: words
-- A word is plain if it is spelled like a word, and is not a tagger's or lemmatizer's slip for another.
-- WordNet's having it lowers the bar.
SELECT w.id, w.pos,
       w.word !~ '[[:digit:]_.,:;/@#&+=*<>|()"!?$%%\\]|^[-'']|[-'']$|^[a-z]$'
       AND w.count >= CASE WHEN e.id IS NULL THEN 0.2 ELSE 0.02 END
                      * (SELECT sum(o.count) FROM next_words o WHERE o.word = w.word)
       AND (e.id IS NOT NULL OR (
            w.count >= CASE WHEN w.word LIKE '%% %%' THEN 30 ELSE %(least)s END
            AND NOT EXISTS (SELECT FROM next_forms f JOIN next_words o ON o.id = f.word_id
                            WHERE f.form = w.word AND o.word <> w.word AND o.pos = w.pos AND o.count > w.count)))
FROM next_embeddings v JOIN next_words w ON w.id = v.word_id LEFT JOIN next_entries e USING (word, pos);

-- name: copy
COPY next_thesaurus FROM STDIN (FORMAT binary);

-- name: indexes
ALTER TABLE next_embeddings ADD PRIMARY KEY (word_id);
ALTER TABLE next_thesaurus ADD PRIMARY KEY (word_id) INCLUDE (plain);
ALTER TABLE next_adjacent ADD PRIMARY KEY (word_id, side);
ALTER TABLE next_entries ADD PRIMARY KEY (id), ADD UNIQUE (word, pos);
CREATE INDEX ON next_senses (entry_id);
