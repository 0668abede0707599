-- What two words' spellings say of them.

-- One key for the spellings of a word: colour and color, organise and organize, e-mail and email.
-- A short word is left alone, or four would be for.
CREATE OR REPLACE FUNCTION spelling_key(word text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN length(word) < 5 AND word NOT IN ('odor', 'mold', 'molt') THEN word ELSE
           replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(
           translate(word, '-', '') || '$',
           'our', 'or'), 'is', 'iz'), 'ys', 'yz'), 'tre$', 'ter$'), 'ence', 'ense'), 'ogue', 'og'), 'ae', 'e'),
           'oe', 'e'), 'll', 'l'), 'oul', 'ol'), 'mme$', 'm$'), 'dgem', 'dgm'), '$', '') END
$$;

-- Whether one word is the other with a negative prefix. A short stem is chance: inlet, irate.
CREATE OR REPLACE FUNCTION negates(one text, other text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT least(length(one), length(other)) > 3
       AND (right(one, length(other)) = other AND left(one, -length(other)) IN ('un', 'in', 'im', 'il', 'ir', 'dis', 'non', 'non-')
         OR right(other, length(one)) = one AND left(other, -length(one)) IN ('un', 'in', 'im', 'il', 'ir', 'dis', 'non', 'non-'))
$$;
