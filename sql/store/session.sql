-- A session's settings, entering a corpus, finding corpora, and the lock that lets one command write at a time.

-- name: settle
-- What ctxdb's statements depend on, whatever the server, the database or the role has set.
-- Not default_transaction_read_only, row_security or the role, which say what a user may do.
--
-- A build's statements take minutes, a writer waits its turn, and the connection that holds the writer's
-- lock idles while others work.
SET statement_timeout = 0;
SELECT set_config('transaction_timeout', '0', false)
WHERE current_setting('transaction_timeout', true) IS NOT NULL;  -- since PostgreSQL 17
SET lock_timeout = 0;
SET idle_session_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
-- In their place, the server finds out when a client's machine has gone, and frees its locks.
SET tcp_keepalives_idle = 60;
-- Each statement sees what was committed while it waited for a lock, and may fail and be tried again.
SET default_transaction_isolation = 'read committed';
SET exit_on_error = off;
-- What a statement means.
SET standard_conforming_strings = on;
SET array_nulls = on;
SET transform_null_equals = off;
SET quote_all_identifiers = off;
SET gin_fuzzy_search_limit = 0;
SET default_table_access_method = heap;
SET plan_cache_mode = auto;
-- Values come in the forms that the driver reads, and floats with all their digits.
SET DateStyle = ISO;
SET IntervalStyle = postgres;
SET extra_float_digits = 1;

-- name: unsettle
-- A user's own SQL means what it does in psql, and keeps to the limits that were set for that user.
RESET standard_conforming_strings;
RESET transform_null_equals;
RESET default_transaction_isolation;
RESET lock_timeout;
SELECT set_config('transaction_timeout', NULL, false)
WHERE current_setting('transaction_timeout', true) IS NOT NULL;
RESET statement_timeout;

-- name: enter
-- Compiling a plan takes longer than any question does.
SELECT set_config('search_path', quote_ident(%(corpus)s), false),
       set_config('jit', 'off', false),
       set_config('work_mem', '64MB', false),
       set_config('client_min_messages', 'warning', false);

-- name: add_to_path
SELECT set_config('search_path',
                  concat_ws(', ', nullif(current_setting('search_path'), ''), quote_ident(%(corpus)s)), false);

-- name: schema
-- Whether ctxdb made the schema, and one of the objects in it. No row if there is no such schema.
SELECT obj_description(n.oid, 'pg_namespace') IS NOT DISTINCT FROM 'Made by ctxdb for a corpus.',
       (SELECT min(pg_describe_object(classid, objid, objsubid)) FROM pg_depend
        WHERE refclassid = 'pg_namespace'::regclass AND refobjid = n.oid AND deptype = 'n')
FROM pg_namespace n WHERE nspname = %(corpus)s;

-- name: create_schema
CREATE SCHEMA {name};
COMMENT ON SCHEMA {name} IS 'Made by ctxdb for a corpus.';

-- name: corpora
SELECT n.nspname::text
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relname = 'ctxdb_version' AND has_schema_privilege(n.oid, 'USAGE')
  AND (NOT starts_with(n.nspname, 'ctxdb_scratch_') OR n.nspname = current_schema())  -- a learning curve's
ORDER BY 1;

-- name: revision
SELECT version_num FROM ctxdb_version;

-- name: try_lock
SELECT pg_try_advisory_lock(hashtextextended('ctxdb ' || %(corpus)s, 0));

-- name: lock
SELECT pg_advisory_lock(hashtextextended('ctxdb ' || %(corpus)s, 0));

-- name: unlock
SELECT pg_advisory_unlock(hashtextextended('ctxdb ' || %(corpus)s, 0));

-- name: allow_scans
SELECT set_config('enable_seqscan', %(allowed)s::text, false);

-- name: commit_lazily
SET synchronous_commit = off;

-- name: commit_as_before
RESET synchronous_commit;

-- name: flush
-- The commit of any write waits until all earlier ones are on disk.
UPDATE stored_state SET revision = revision;

-- name: read_only
SET TRANSACTION READ ONLY;
