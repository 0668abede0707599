-- The derived tables. Each is filled as next_NAME and becomes built_NAME when all are whole.
-- During a build, prior_NAME shows the rows of the last build that can be carried over, if any.

-- name: tables
CREATE TABLE next_state (
    version text NOT NULL,              -- of the code that built it
    revision bigint NOT NULL,           -- these three as stored_state had them
    removals bigint NOT NULL,
    last_sentence bigint NOT NULL,
    tokens bigint NOT NULL,
    similarity_tokens bigint NOT NULL,  -- the corpus's size when neighbours and dense vectors were made
    removed_tokens bigint NOT NULL,     -- taken out of the counts since then
    settings jsonb NOT NULL,
    built_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- The stored lexemes whose lemma or part of speech is mended; the others keep their own. A name that is
-- a `noun` in some places only has a `reach` (ctxdb.parse.names). A removed lexeme's id may be given out
-- again, which the fingerprint shows.
CREATE TABLE next_lexemes (
    lexeme_id integer PRIMARY KEY, lemma text NOT NULL, pos text NOT NULL, noun text, reach smallint NOT NULL,
    fingerprint integer NOT NULL
);

-- One row: the lexemes up to `last_lexeme` were checked, in this language and with this digest of the corrections.
CREATE TABLE next_mending (language text NOT NULL, last_lexeme integer NOT NULL, corrections text NOT NULL);

CREATE TABLE next_words (
    id integer PRIMARY KEY, word text COLLATE "C" NOT NULL, pos text COLLATE "C" NOT NULL,
    count bigint NOT NULL
);

-- A relation's inverse has the opposite id. The spaces with one dummy relation use 0, its own inverse.
CREATE TABLE next_relations (id integer PRIMARY KEY, name text NOT NULL, counted boolean NOT NULL);

-- How often each spelling, in lower case, stood for each word.
CREATE TABLE next_forms (form text COLLATE "C" NOT NULL, word_id integer NOT NULL, count bigint NOT NULL);

-- For each token its word (0 for punctuation), the position of its head, and the relation from the head.
CREATE TABLE next_sentences (
    id bigint NOT NULL,
    counted boolean NOT NULL,  -- false for a repeat, under distinct_sentences
    grade smallint NOT NULL,   -- as an example: 0 is best
    words integer[] NOT NULL, heads smallint[] NOT NULL, relations integer[] NOT NULL
);

-- The counted sentences again, a stretch of them in a row, as the flat arrays that patterns scan.
-- ctxdb.db.chunks packs them. A chunk holds no document that the first `removals` removals took.
CREATE TABLE next_chunks (
    first_sentence bigint PRIMARY KEY, removals bigint NOT NULL, digest bytea NOT NULL,
    sentence_ids bytea NOT NULL, document_ids bytea NOT NULL, lengths bytea NOT NULL, grades bytea NOT NULL,
    lexemes bytea NOT NULL, words bytea NOT NULL, heads bytea NOT NULL, relations bytea NOT NULL, labels bytea NOT NULL
);
ALTER TABLE next_chunks
    ALTER lexemes SET STORAGE EXTERNAL, ALTER words SET STORAGE EXTERNAL, ALTER heads SET STORAGE EXTERNAL,
    ALTER relations SET STORAGE EXTERNAL, ALTER labels SET STORAGE EXTERNAL;

-- What a pattern can ask of a token: an attribute's values in alphabetical order, each ending in a line
-- feed, and which of them each lexeme (for deprel, each label) has, as little-endian 32-bit integers.
CREATE TABLE next_attributes (name text PRIMARY KEY, texts bytea NOT NULL, ids bytea NOT NULL);
ALTER TABLE next_attributes ALTER texts SET STORAGE EXTERNAL, ALTER ids SET STORAGE EXTERNAL;

-- The triples (word, relation, ·), in the order of their contexts' ids; total is n(word, relation, ·).
CREATE TABLE next_vectors (
    space text NOT NULL, word_id integer NOT NULL, relation_id integer NOT NULL, total bigint NOT NULL,
    contexts integer[] NOT NULL, counts integer[] NOT NULL, pmis real[] NOT NULL
);
ALTER TABLE next_vectors
    ALTER contexts SET STORAGE EXTERNAL, ALTER counts SET STORAGE EXTERNAL, ALTER pmis SET STORAGE EXTERNAL;

-- n(·, relation, ·) in the syntax space.
CREATE TABLE next_totals (relation_id integer PRIMARY KEY, total bigint NOT NULL);

-- A word's neighbours, itself aside, in the order of their ids.
CREATE TABLE next_neighbours (
    space text NOT NULL, word_id integer NOT NULL, neighbours integer[] NOT NULL, similarities real[] NOT NULL
);
ALTER TABLE next_neighbours ALTER neighbours SET STORAGE EXTERNAL, ALTER similarities SET STORAGE EXTERNAL;

-- The sentences that hold a word, ascending; a row for each grade and stretch of the corpus.
CREATE TABLE next_exemplars (
    word_id integer NOT NULL, grade smallint NOT NULL, first_sentence bigint NOT NULL,
    size integer NOT NULL, sentence_ids bigint[] NOT NULL
);
ALTER TABLE next_exemplars ALTER sentence_ids SET STORAGE EXTERNAL;

-- Unit vectors for the commoner words: from the triples, and from the words nearby.
CREATE TABLE next_embeddings (word_id integer NOT NULL, syntax real[], topic real[]);
ALTER TABLE next_embeddings ALTER syntax SET STORAGE PLAIN, ALTER topic SET STORAGE PLAIN;

-- The nearest words by dense vectors, nearest first. Only a `plain` word is ever listed: no stray token.
CREATE TABLE next_thesaurus (
    word_id integer NOT NULL, plain boolean NOT NULL, neighbours integer[] NOT NULL, similarities real[] NOT NULL
);

-- The tokens just before (side -1) or after (side 1) a content word, in the order of their ids; 0 is
-- punctuation or the sentence's edge.
CREATE TABLE next_adjacent (
    word_id integer NOT NULL, side integer NOT NULL, others integer[] NOT NULL, counts integer[] NOT NULL
);
ALTER TABLE next_adjacent ALTER others SET STORAGE EXTERNAL, ALTER counts SET STORAGE EXTERNAL;

-- WordNet's entries for the corpus's words and for the words linked to them. `count` is WordNet's
-- own; an `everyday` word is known outside WordNet too; `definition` is a topic vector of its glosses.
CREATE TABLE next_entries (
    id integer NOT NULL, word text COLLATE "C" NOT NULL, pos text COLLATE "C" NOT NULL,
    senses integer NOT NULL, count integer NOT NULL, everyday boolean NOT NULL, definition real[] NOT NULL
);
ALTER TABLE next_entries ALTER definition SET STORAGE PLAIN;

-- A sense's links to other entries, of the kinds that ctxdb.build.wordnet lists. A link's strength is
-- the chance that the other entry is used in the linked sense.
CREATE TABLE next_senses (
    entry_id integer NOT NULL, prior real NOT NULL, definition real[] NOT NULL,
    others integer[] NOT NULL, kinds smallint[] NOT NULL, strengths real[] NOT NULL,
    words integer[] NOT NULL, shares real[] NOT NULL,  -- the corpus's words that could stand for it
    mentioned integer[] NOT NULL  -- those in its gloss and examples, the commonest aside
);
ALTER TABLE next_senses ALTER definition SET STORAGE PLAIN,
    ALTER others SET STORAGE EXTERNAL, ALTER kinds SET STORAGE EXTERNAL, ALTER strengths SET STORAGE EXTERNAL;
