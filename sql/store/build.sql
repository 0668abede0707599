-- What a build needs besides the models: its settings, and putting its tables in place.

-- name: stored
SELECT revision, removals, last_sentence, settings,
       (SELECT coalesce(sum(tokens), 0)::bigint FROM stored_documents) AS tokens,
       (SELECT coalesce(sum(sentences), 0)::bigint FROM stored_documents) AS sentences
FROM stored_state;

-- name: remember
UPDATE stored_state SET settings = %(settings)s;

-- name: model
SELECT settings ->> 'model' FROM stored_state;

-- name: remember_model
UPDATE stored_state SET settings = settings || jsonb_build_object('model', %(model)s::text);

-- name: exists
SELECT EXISTS (SELECT FROM pg_class WHERE relname = 'built_state' AND relnamespace = to_regnamespace(quote_ident(%(corpus)s)));

-- name: built
SELECT b.*, s.revision <> b.revision AS behind, v.version_num AS format
FROM built_state b, stored_state s, ctxdb_version v;

-- name: behind
SELECT s.revision <> b.revision FROM built_state b, stored_state s;

-- name: record
INSERT INTO next_state
VALUES (%(version)s, %(revision)s, %(removals)s, %(last_sentence)s, %(tokens)s, %(similarity_tokens)s,
        %(removed_tokens)s, %(settings)s);

-- name: resources
-- The shards are the parallelism, and together take about as much memory as the server's own buffers.
SELECT set_config(name, least(greatest(pg_size_bytes(current_setting('shared_buffers')) / 1024 / 2 / %(shards)s,
                                       131072), 1572864) || 'kB', true)
FROM unnest(ARRAY['work_mem', 'maintenance_work_mem']) name
UNION ALL
SELECT set_config('synchronous_commit', 'off', true);

-- name: watch_client
-- A killed build's statements would otherwise run to their end. Not every platform has this.
SELECT set_config('client_connection_check_interval', '1s', false);

-- name: relations
SELECT relname::text, relkind = 'v' FROM pg_class
WHERE relname = ANY (%(names)s::name[]) AND relnamespace = to_regnamespace(quote_ident(%(corpus)s));

-- name: functions
SELECT proname::text FROM pg_proc
WHERE proname = ANY (%(names)s::name[]) AND pronamespace = to_regnamespace(quote_ident(%(corpus)s));

-- name: unfinished
-- A build makes this table first and renames it last.
SELECT EXISTS (SELECT FROM pg_attribute
               WHERE attrelid = to_regclass('next_state') AND attname = 'similarity_tokens');

-- name: identify
-- A publication refuses to update or delete in a table that has no identity.
ALTER TABLE {table} REPLICA IDENTITY FULL;

-- name: prior
CREATE VIEW {prior} AS SELECT * FROM {built};

-- name: no_prior
CREATE VIEW {prior} AS SELECT * FROM {next} WHERE false;

-- name: append
INSERT INTO {built} SELECT * FROM {next};

-- name: checkpoint
CHECKPOINT;

-- name: vacuum
VACUUM (ANALYZE, PROCESS_TOAST false) {table};

-- name: impatient
-- Shorter than the deadlock timeout, so that the switch gives way and no reader fails.
SET LOCAL lock_timeout = '300ms';

-- name: lock
LOCK TABLE {tables};

-- name: rename
ALTER TABLE {table} RENAME TO {name};

-- name: other_owner
SELECT rolname::text FROM pg_class c JOIN pg_roles r ON r.oid = c.relowner
WHERE c.oid = 'stored_sentences'::regclass AND rolname <> current_user;

-- name: give
ALTER TABLE {table} OWNER TO {role};

-- name: act_as
SET LOCAL ROLE {role};

-- name: readers
-- Whoever may read a table may read the one that takes its place; NULL is everyone.
SELECT (SELECT rolname::text FROM pg_roles WHERE oid = a.grantee)
FROM pg_class c, aclexplode(c.relacl) a
WHERE c.oid = to_regclass(%(table)s) AND a.privilege_type = 'SELECT' AND a.grantee <> c.relowner;

-- name: grant
GRANT SELECT ON {table} TO {role};

-- name: drop_tables
DROP TABLE IF EXISTS {names};

-- name: drop_views
DROP VIEW IF EXISTS {names};

-- name: sizes
-- Not of a running build's tables, whose locks would make this wait.
SELECT (SELECT count(*) FROM stored_documents),
       (SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class
        WHERE relkind = 'r' AND relname ~ '^(stored|built)_' AND relnamespace = to_regnamespace(quote_ident(%(corpus)s)));
