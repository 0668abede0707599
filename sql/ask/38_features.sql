-- The features of `blend`, which sql/ask/4*.sql work out and weigh by these names.

CREATE OR REPLACE VIEW blend_features AS
SELECT p.position, list[p.position][1] AS feature, list[p.position][2] AS meaning
FROM (SELECT ARRAY[
    ['likeness', 'cosine of the two words'' dense syntax vectors'],
    ['topic', 'cosine of their dense topic vectors'],
    ['neighbour', 'root of their similarity in `neighbours`'],
    ['coordination', 'ln(1 + times they were joined by "and" or "or")'],
    ['frequency', 'the candidate''s share of all tokens, as a logarithm'],
    ['rarer', 'how much rarer than the target it is, as a logarithm'],
    ['scarce', 'near 1 for a word with very few uses'],
    ['spelling', '1 if both start with the same four letters'],
    ['negation', '1 if one is the other with a negative prefix'],
    ['contextualised', 'ln(1 + the paper''s score), from the 60 largest components of each context pair'],
    ['sharpened', 'the same with squared similarities, so that near neighbours count for more'],
    ['fit', 'ln(seen / expected) of the candidate with the context words themselves'],
    ['commoner', 'how much more often than the target it has those words, as a logarithm'],
    ['left', 'ln(seen / expected) of the candidate after the token to the left'],
    ['right', 'ln(seen / expected) of the candidate before the token to the right'],
    ['sentence', 'cosine of its topic vector with the context''s'],
    ['wordnet synonym', 'root of the chance that the two are used in one synset'],
    ['wordnet related', 'the same for synsets one link apart'],
    ['wordnet near', 'the same for two steps of a walk over WordNet'],
    ['wordnet gloss', 'the same for one word standing in the other''s gloss'],
    ['wordnet antonym', 'the same for opposites'],
    ['wordnet linked', '1 if any two of their senses are the same or one link apart'],
    ['wordnet polysemy', 'ln(1 + the candidate''s senses)'],
    ['wordnet count', 'ln(1 + WordNet''s own count of the candidate)'],
    ['wordnet definition', 'cosine of the topic vectors of their glosses'],
    ['wordnet sense', 'how much that cosine gains when the target''s senses are weighted by the context'],
    ['wordnet sentence', 'cosine of the candidate''s glosses with the context'],
    ['wordnet mention', 'root of the chance of the candidate''s senses whose gloss or examples have a context word']
]) f (list), generate_subscripts(list, 1) AS p (position);
COMMENT ON VIEW blend_features IS 'The evidence that method `blend` weighs.';
