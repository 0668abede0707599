-- Entering a corpus, finding corpora, and the lock that lets one command write at a time.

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
