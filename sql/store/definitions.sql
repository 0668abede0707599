-- The functions and views that sql/ask defines for its own use. Each bears a comment that marks it as ctxdb's.

-- name: objects
-- The schema's functions and relations. `written` changes whenever one is defined again.
SELECT p.tableoid AS catalogue, p.oid, p.proname::text AS name,
       format('%%s(%%s)', p.proname, oidvectortypes(p.proargtypes)) AS signature,
       coalesce(obj_description(p.oid, 'pg_proc'), '') AS comment, p.prosrc AS source, p.xmin::text AS written
FROM pg_proc p WHERE p.pronamespace = to_regnamespace(quote_ident(%(corpus)s))
UNION ALL
SELECT c.tableoid, c.oid, c.relname, c.relname, coalesce(obj_description(c.oid, 'pg_class'), ''),
       coalesce(pg_get_viewdef(c.oid), ''), coalesce(r.xmin, c.xmin)::text
FROM pg_class c LEFT JOIN pg_rewrite r ON r.ev_class = c.oid AND r.rulename = '_RETURN'
WHERE c.relnamespace = to_regnamespace(quote_ident(%(corpus)s))
  AND (c.relname = ANY (%(views)s::name[]) OR starts_with(obj_description(c.oid, 'pg_class'), %(mark)s))
ORDER BY catalogue;  -- functions first, since one may take a view's rows

-- name: mark
DO $$ BEGIN
    EXECUTE (SELECT format('COMMENT ON %%s %%s IS %%L', type, identity, %(comment)s)
             FROM pg_identify_object(%(catalogue)s, %(oid)s, 0));
END $$;

-- name: drop
-- Never with CASCADE: what another object stands on stays.
DO $$ BEGIN
    EXECUTE (SELECT format('DROP %%s %%s', type, identity) FROM pg_identify_object(%(catalogue)s, %(oid)s, 0));
EXCEPTION WHEN dependent_objects_still_exist THEN NULL;
END $$;

-- name: grant
-- Where functions are not everyone's to call, whoever may call `paraphrases` may call what it calls.
DO $$
DECLARE statement text;
BEGIN
    FOR statement IN
        SELECT format('GRANT EXECUTE ON FUNCTION %%s TO %%s', own.oid::regprocedure,
                      CASE allowed.grantee WHEN 0 THEN 'PUBLIC' ELSE allowed.grantee::regrole::text END)
        FROM pg_proc own, pg_proc public, aclexplode(public.proacl) allowed
        WHERE own.oid = ANY (%(oids)s::oid[]) AND allowed.grantee <> own.proowner
          AND public.oid = 'paraphrases(text, text, text[], text, text[], text, text, boolean, integer)'::regprocedure
    LOOP
        EXECUTE statement;
    END LOOP;
END $$;
