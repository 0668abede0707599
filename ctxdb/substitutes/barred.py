"""Words that fit a target's sentence all too well, and are no paraphrases of it."""

from ctxdb.lexicon import kinship
from ctxdb.substitutes.gap import Gap
from ctxdb.substitutes.relatives import relatives_of

SHORTEST_PIECE = 3  # letters: "do" is in "abandon" by chance


def is_barred(gap: Gap, word: str) -> bool:
    linked = any(word == other for _, other in gap.links)  # "to tax a tax"
    return linked or _repeats(gap, word) or are_contrary(gap, gap.lemma, word)


def _repeats(gap: Gap, word: str) -> bool:
    """Its own stem, a piece of it, or itself with more words. "Recharge" is another word than "charge"."""
    share_stem = gap.encoders.rules.share_stem
    own, other = (phrase.replace("-", " ").split() or [phrase] for phrase in (gap.lemma, word))
    joined, other_joined = "".join(own), "".join(other)
    if share_stem(joined, other_joined):
        return True
    if len(word) >= SHORTEST_PIECE and (joined.startswith(other_joined) or joined.endswith(other_joined)):
        return True
    added = (
        other_joined.removeprefix(joined) if word.startswith(joined) else other_joined.removesuffix(joined)
    )
    if len(joined) > SHORTEST_PIECE and SHORTEST_PIECE <= len(added) < len(other_joined):  # "springtime"
        return True
    shared = [[share_stem(one, another) for another in other] for one in own]
    within = all(map(any, shared)) or all(map(any, zip(*shared, strict=True)))
    return within or (gap.pos == "v" and shared[0][0])


def are_contrary(gap: Gap, one: str, other: str) -> bool:
    """WordNet opposes many a pair in some far sense, so a word that it also holds alike is let through."""
    if gap.encoders.rules.are_converse(one, other, gap.pos):
        return True
    if not gap.wordnet:
        return kinship.negates(one, other)
    return kinship.opposed(one, other, gap.pos) and not relatives_of(one, gap.pos).strengths(other)[:3].any()
