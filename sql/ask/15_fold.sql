-- What ctxdb.parse.words.fold does: Unicode's lower case, then NFC and a straight apostrophe.
-- The database's own locale may be Turkish, or "C", which knows only ASCII; so the best neutral one is taken.
CREATE OR REPLACE FUNCTION folded_spelling(typed text) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    neutral CONSTANT name[] := '{pg_unicode_fast,und-x-icu,pg_c_utf8,C.utf8,C.UTF-8,en_US.utf8,en_US.UTF-8,default}';
    lowered text;
BEGIN
    IF octet_length(typed) = length(typed) THEN
        RETURN lower(typed COLLATE "C");
    END IF;
    EXECUTE format('SELECT lower($1 COLLATE pg_catalog.%I)',
                   (SELECT collname FROM pg_collation WHERE collname = ANY (neutral)
                    ORDER BY array_position(neutral, collname) LIMIT 1))
    INTO lowered USING typed;
    RETURN replace(normalize(lowered, NFC), '’', '''');
END $$;
