-- What a build has decided about lemmas and names, for lexemes that come after it; and the user's corrections.

-- name: language
SELECT language FROM built_mending;

-- name: decided
-- The checked lexemes of these forms, each with its mend, if it has one.
SELECT l.form, l.lemma, l.pos, l.tag, b.lemma, b.pos, b.noun, b.reach
FROM unnest(%(forms)s::text[]) f (form)
JOIN stored_lexemes l USING (form)
LEFT JOIN built_lexemes b ON b.lexeme_id = l.id AND b.fingerprint = hashtext(l.form || l.lemma || l.pos || l.tag)
WHERE l.id <= (SELECT last_lexeme FROM built_mending)
ORDER BY l.id;

-- name: nouns
-- The noun that each form stands for most often.
SELECT DISTINCT ON (f.form) f.form, w.word
FROM built_forms f JOIN built_words w ON w.id = f.word_id
WHERE f.form = ANY (%(forms)s::text[]) AND w.pos = 'n'
ORDER BY f.form, f.count DESC, w.word;

-- name: words
SELECT word, pos, count FROM built_words WHERE word = ANY (%(words)s::text[]);

-- name: corrections
SELECT form, pos, lemma FROM stored_corrections ORDER BY form, pos;

-- name: correct
INSERT INTO stored_corrections (form, pos, lemma) VALUES (%(form)s, %(pos)s, %(lemma)s)
ON CONFLICT (form, pos) DO UPDATE SET lemma = excluded.lemma WHERE stored_corrections.lemma <> excluded.lemma
RETURNING pos;

-- name: forget
DELETE FROM stored_corrections WHERE form = %(form)s AND pos = coalesce(%(pos)s, pos)
RETURNING form, pos, lemma;

-- name: revise
UPDATE stored_state SET revision = revision + 1;

-- name: readings
-- The parts of speech that a form has in the corpus, the commonest first. A verb's form may have a particle.
SELECT w.pos
FROM built_forms f JOIN built_words w ON w.id = f.word_id
WHERE f.form = %(form)s OR (f.form >= %(form)s || ' ' AND f.form < %(form)s || '!' AND w.pos = 'v')
GROUP BY w.pos ORDER BY sum(f.count) DESC, w.pos;
