-- The public views. They keep their names, grants and dependants from one build to the next.

CREATE OR REPLACE VIEW words AS
SELECT word, pos, count FROM built_words WHERE count > 0;
COMMENT ON VIEW words IS 'The vocabulary: lemmas in lower case; a verb and its particle are one word.';
COMMENT ON COLUMN words.word IS 'The lemma.';
COMMENT ON COLUMN words.pos IS 'n noun, v verb, a adjective, r adverb, p name, m number, f function word, x other.';
COMMENT ON COLUMN words.count IS 'How often it occurs.';

CREATE OR REPLACE VIEW forms AS
SELECT f.form, w.word, w.pos, f.count FROM built_forms f JOIN built_words w ON w.id = f.word_id WHERE f.count > 0;
COMMENT ON VIEW forms IS 'How often each spelling, in lower case, stood for each word.';

CREATE OR REPLACE VIEW relations AS
SELECT r.name AS relation, i.name AS inverse, r.id > 0 AS from_head
FROM built_relations r JOIN built_relations i ON i.id = -r.id;
COMMENT ON VIEW relations IS 'Each relation and its name from the other side.';

CREATE OR REPLACE VIEW components AS
SELECT v.space, w.word, w.pos, coalesce(r.name, v.space) AS relation, c.word AS context, c.pos AS context_pos,
       t.count::bigint, t.pmi::float8
FROM built_vectors v
JOIN built_words w ON w.id = v.word_id
LEFT JOIN built_relations r ON r.id = v.relation_id
CROSS JOIN unnest(v.contexts, v.counts, v.pmis) t (context, count, pmi)
JOIN built_words c ON c.id = t.context;
COMMENT ON VIEW components IS 'Count and PMI of every triple of every space that is built, before any threshold.';

CREATE OR REPLACE VIEW triples AS
SELECT w.word, w.pos, r.name AS relation, c.word AS context, c.pos AS context_pos, t.count::bigint, t.pmi::float8
FROM built_vectors v
JOIN built_words w ON w.id = v.word_id
JOIN built_relations r ON r.id = v.relation_id
CROSS JOIN unnest(v.contexts, v.counts, v.pmis) t (context, count, pmi)
JOIN built_words c ON c.id = t.context
WHERE v.space = 'syntax';
COMMENT ON VIEW triples IS 'Every dependency edge, in both directions, before any threshold.';

CREATE OR REPLACE VIEW weights AS
SELECT * FROM triples
WHERE count >= (SELECT (settings -> 'min_count')::integer FROM built_state)
  AND pmi >= (SELECT (settings -> 'min_pmi')::float8 FROM built_state);
COMMENT ON VIEW weights IS 'The components of the basic vectors: the triples that pass min_count and min_pmi.';

CREATE OR REPLACE VIEW marginals AS
SELECT w.word, w.pos, r.name AS relation, v.total AS count
FROM built_vectors v JOIN built_words w ON w.id = v.word_id JOIN built_relations r ON r.id = v.relation_id;
COMMENT ON VIEW marginals IS 'n(word, relation, ·): the sum of a word''s triples in one relation.';

CREATE OR REPLACE VIEW neighbours AS
SELECT w.word, w.pos, n.word AS neighbour, n.pos AS neighbour_pos, t.similarity::float8
FROM built_words w,
     LATERAL (SELECT w.id, 1::real
              UNION ALL
              SELECT unnest(neighbours), unnest(similarities) FROM built_neighbours
              WHERE word_id = w.id AND space = 'syntax') t (id, similarity)
     JOIN built_words n ON n.id = t.id;
COMMENT ON VIEW neighbours IS 'The similarities that method `similarity` uses; a pair that is not here has 0.';
COMMENT ON COLUMN neighbours.similarity IS 'The cosine of the two cut vectors; 1 for the word itself.';

CREATE OR REPLACE VIEW tokens AS
SELECT s.id AS sentence_id, t.position::integer, x.form, w.word, w.pos, t.head::integer,
       (SELECT r.name FROM built_relations r WHERE r.id = t.relation) AS relation
FROM stored_sentences s
JOIN built_sentences b USING (id)
CROSS JOIN unnest(s.lexemes, b.words, b.heads, b.relations) WITH ORDINALITY t (lexeme, word, head, relation, position)
LEFT JOIN stored_lexemes x ON x.id = t.lexeme
LEFT JOIN built_words w ON w.id = t.word;
COMMENT ON VIEW tokens IS 'Each token in the tree that the triples come from; `parses` has the parser''s own.';
COMMENT ON COLUMN tokens.position IS 'From 1 within the sentence.';
COMMENT ON COLUMN tokens.form IS 'As written.';
COMMENT ON COLUMN tokens.word IS 'NULL for punctuation.';
COMMENT ON COLUMN tokens.head IS 'The position of its head; 0 for the root.';
COMMENT ON COLUMN tokens.relation IS 'From the head. root, punct, case and prt give no triple.';

CREATE OR REPLACE VIEW exemplars AS
SELECT w.word, w.pos, s.id AS sentence_id, s.text
FROM built_exemplars e
JOIN built_words w ON w.id = e.word_id
CROSS JOIN unnest(e.sentence_ids) t (id)
JOIN stored_sentences s ON s.id = t.id;
COMMENT ON VIEW exemplars IS 'One row for each word and each sentence that holds it.';

DO $$
DECLARE c record;
BEGIN
    FOR c IN
        SELECT attrelid::regclass AS view, attname, meaning
        FROM pg_attribute
        JOIN (VALUES ('word', 'A lemma, as in `words`.'), ('pos', 'Its part of speech, as in `words`.'),
                     ('relation', 'How the context depends on the word, or (..._of, pp_obj_...) the word on it.'),
                     ('context', 'The word at the other end.'), ('context_pos', 'The context''s part of speech.'),
                     ('count', 'How often it was seen.'),
                     ('pmi', 'ln( n(w,r,c) n(·,r,·) / (n(w,r,·) n(·,r,c)) ).'),
                     ('neighbour', 'A similar word.'), ('neighbour_pos', 'The neighbour''s part of speech.'),
                     ('sentence_id', 'Refers to sentences.id.'), ('text', 'The sentence.')) m (name, meaning)
            ON name = attname
        WHERE attrelid = ANY ('{forms,components,triples,weights,marginals,neighbours,tokens,exemplars}'::regclass[])
          AND col_description(attrelid, attnum) IS NULL
    LOOP
        EXECUTE format('COMMENT ON COLUMN %s.%I IS %L', c.view, c.attname, c.meaning);
    END LOOP;
END $$;
