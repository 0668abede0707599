-- The content words seen five times or more, commonest first.
SELECT word, pos FROM words
WHERE pos IN ('n', 'v', 'a') AND count >= 5 AND word ~ '^[a-z]{3,}$' ORDER BY count DESC, word, pos;
