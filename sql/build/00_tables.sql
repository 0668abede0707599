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
    settings jsonb NOT NULL,
    built_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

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

-- The triples (word, relation, ·), in the order of their contexts' ids; total is n(word, relation, ·).
CREATE TABLE next_vectors (
    space text NOT NULL, word_id integer NOT NULL, relation_id integer NOT NULL, total bigint NOT NULL,
    contexts integer[] NOT NULL, counts integer[] NOT NULL, pmis real[] NOT NULL
);
ALTER TABLE next_vectors
    ALTER contexts SET STORAGE EXTERNAL, ALTER counts SET STORAGE EXTERNAL, ALTER pmis SET STORAGE EXTERNAL;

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
