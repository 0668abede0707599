"""English phrases."""

from ctxdb.language.grammar import Grammar

_POSSESSIVES = frozenset(("my", "your", "his", "her", "its", "our", "their"))

GRAMMAR = Grammar(
    clitics=("n't", "'s", "'d", "'m", "'ll", "'re", "'ve"),
    negations=(("n’t", "not"), ("N’T", "not")),  # the parser seldom saw this apostrophe
    determiners=_POSSESSIVES | {"the", "a", "an", "one's", "some", "this"},
    possessives=_POSSESSIVES,
    anyones="one's",
    genitive="'s",
    infinitive="to",
    coordinator="and",
    particles=frozenset(("up", "down", "out", "off", "away", "back")),
    before_head=frozenset(("subj", "mod", "compound", "advmod", "poss")),
)
