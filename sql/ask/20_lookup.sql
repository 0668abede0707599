-- From what a user types to the ids of words and relations.

-- The words that a spelling may stand for. `weight` ranks them: a lemma counts ten times an inflected form.
-- A spelling that the corpus has never seen is tried without its English ending.
CREATE OR REPLACE FUNCTION readings(spelling text)
RETURNS TABLE (id integer, word text, pos text, count bigint, weight float8)
LANGUAGE sql STABLE AS $$
    WITH seen AS (
        SELECT w.id, w.word, w.pos, w.count, 10.0::float8 * w.count AS weight
        FROM built_words w WHERE w.word = folded_spelling(spelling) AND w.count > 0
        UNION ALL
        SELECT w.id, w.word, w.pos, w.count, f.count + 0.5
        FROM built_forms f, LATERAL (SELECT * FROM built_words w WHERE w.id = f.word_id OFFSET 0) w
        WHERE f.form = folded_spelling(spelling) AND w.word <> f.form
    )
    TABLE seen
    UNION ALL
    SELECT w.id, w.word, w.pos, w.count, w.count
    FROM (VALUES ('nv', 's', ''), ('nv', '(s|x|z|h|o)es', E'\\1'), ('nv', 'ies', 'y'), ('v', 'ied', 'y'),
                 ('v', '(?:ed|ing)', ''), ('v', '(?:ed|ing)', 'e'), ('v', E'([a-z])\\1(?:ed|ing)', E'\\1'),
                 ('a', '(?:er|est)', ''), ('a', '(?:er|est)', 'e'), ('a', E'([a-z])\\1(?:er|est)', E'\\1'),
                 ('a', 'i(?:er|est)', 'y')) rule (letters, ending, stem),
         LATERAL (SELECT * FROM built_words w
                  WHERE w.word = regexp_replace(folded_spelling(spelling), ending || '(?= |$)', stem)
                    AND w.count > 0 OFFSET 0) w
    WHERE NOT EXISTS (TABLE seen) AND length(folded_spelling(spelling)) > 3 AND strpos(letters, w.pos) > 0
$$;

-- A word's id, or NULL. Without a part of speech, the likeliest; with a relation, the likeliest in it.
CREATE OR REPLACE FUNCTION find_word(spelling text, pos text DEFAULT NULL, relation_id integer DEFAULT NULL,
                                     name_weight float8 DEFAULT 1)
RETURNS integer
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN (
        SELECT r.id FROM readings(spelling) r
        WHERE find_word.pos IS NULL OR r.pos = find_word.pos
        ORDER BY r.weight / greatest(r.count, 1) * CASE r.pos WHEN 'p' THEN name_weight ELSE 1 END
                 * (SELECT v.total FROM built_vectors v
                    WHERE (v.word_id, v.relation_id, v.space) = (r.id, find_word.relation_id, 'syntax'))
                 DESC NULLS LAST,
                 r.weight DESC, r.pos, r.word
        LIMIT 1
    );
END $$;

-- The head of a phrase that stands in a relation. A verb heads what follows it ("take care"), unless it is
-- a participle before a noun ("running water"). Otherwise the head is the last word before any preposition
-- or conjunction: "the small business", "secretary of state".
CREATE OR REPLACE FUNCTION phrase_head(phrase text, pos text, relation_id integer)
RETURNS integer LANGUAGE plpgsql STABLE AS $$
DECLARE
    piece text; head text;
    wants_verb boolean := EXISTS (
        SELECT FROM built_relations r WHERE r.id = relation_id AND r.name IN ('subj', 'obj', 'iobj'));
BEGIN
    FOREACH piece IN ARRAY array_remove(regexp_split_to_array(phrase, '[ -]'), '') LOOP
        IF (SELECT w.pos = 'f' FROM built_words w WHERE w.id = (SELECT find_word(piece))) THEN
            EXIT WHEN head IS NOT NULL;
        ELSIF head IS NULL AND (SELECT w.pos = 'v' AND (wants_verb OR w.word = piece) FROM built_words w
                                WHERE w.id = (SELECT find_word(piece, phrase_head.pos, relation_id))) THEN
            RETURN find_word(piece, 'v');
        ELSE
            head := piece;
        END IF;
    END LOOP;
    RETURN find_word(head, pos, relation_id);
END $$;

-- A context is a list of entries `RELATION:WORD`, or `OFFSET:WORD` for the token so many places away
-- (`-1:heavy`); `WORD/POS` fixes the part of speech. word_id is 0 for punctuation, NULL for an unknown word.
-- A phrase in a relation stands for its head.
CREATE OR REPLACE FUNCTION read_context(context text[])
RETURNS TABLE (entry text, relation_id integer, place integer, word_id integer)
LANGUAGE plpgsql STABLE ROWS 10 SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    kind text; spelling text; letter text;
BEGIN
    FOREACH entry IN ARRAY coalesce(context, '{}') LOOP
        kind := split_part(entry, ':', 1);
        spelling := folded_spelling(substr(entry, length(kind) + 2));
        IF kind = '' OR strpos(entry, ':') = 0 THEN
            RAISE invalid_parameter_value USING MESSAGE = format('%L is no context: write RELATION:WORD, such as obj:tax', entry);
        END IF;
        letter := NULL; relation_id := NULL; place := NULL; word_id := NULL;
        IF spelling ~ './[nvarpmfx]$' THEN
            letter := right(spelling, 1);
            spelling := left(spelling, -2);
            word_id := (SELECT w.id FROM built_words w WHERE w.word = spelling AND w.pos = letter);
        END IF;
        IF kind ~ '^[+-]?[0-9]{1,6}$' THEN
            place := kind;
        ELSE
            relation_id := (SELECT r.id FROM built_relations r WHERE r.name = folded_spelling(kind) ORDER BY r.id DESC LIMIT 1);
        END IF;
        IF word_id IS NULL THEN
            word_id := CASE spelling WHEN '' THEN 0 ELSE find_word(spelling, letter, -relation_id) END;
        END IF;
        IF word_id IS NULL AND place IS NULL AND spelling ~ '[ -]' THEN
            word_id := phrase_head(spelling, letter, -relation_id);
        END IF;
        RETURN NEXT;
    END LOOP;
END $$;

-- The value that goes with a key in two parallel arrays whose keys ascend, or NULL.
CREATE OR REPLACE FUNCTION value_at(key integer, keys integer[], "values" anyarray)
RETURNS anyelement LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN keys[width_bucket(key, keys)] = key THEN "values"[width_bucket(key, keys)] END
$$;
