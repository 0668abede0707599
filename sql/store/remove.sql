-- Removing documents or a whole corpus. Nothing is dropped with CASCADE.

-- name: named
SELECT n.name, ARRAY(SELECT d.id FROM documents d
                     WHERE d.name = n.name OR d.source = n.path OR starts_with(d.source, n.path || %(separator)s))
FROM unnest(%(names)s::text[], %(paths)s::text[]) n (name, path);

-- name: size
SELECT count(*), coalesce(sum(sentences), 0)::bigint, coalesce(sum(tokens), 0)::bigint
FROM stored_documents WHERE %(ids)s::bigint[] IS NULL OR id = ANY (%(ids)s::bigint[]);

-- name: forget_sources
-- Once nothing of a file is stored, a copy of it is no longer a copy.
DELETE FROM stored_sources s WHERE NOT EXISTS (SELECT FROM stored_documents d WHERE d.source_id = s.id);

-- name: functions
SELECT proname::text FROM pg_proc
WHERE proname = ANY (%(names)s::name[]) AND pronamespace = to_regnamespace(quote_ident(%(corpus)s));

-- name: drop_functions
DROP FUNCTION {names};

-- name: leftovers
-- What else the schema holds: these are the user's.
SELECT pg_describe_object(classid, objid, objsubid) FROM pg_depend
WHERE refclassid = 'pg_namespace'::regclass AND refobjid = to_regnamespace(quote_ident(%(corpus)s))
  AND deptype = 'n'
ORDER BY 1;

-- name: may_recreate
SELECT has_database_privilege(current_database(), 'CREATE') AND pg_has_role(nspowner, 'USAGE') AND nspname <> 'public'
FROM pg_namespace WHERE nspname = %(corpus)s;

-- name: drop_schema
DROP SCHEMA {name};
