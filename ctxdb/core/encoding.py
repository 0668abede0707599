"""Uses as the encoders read them: the text before, the target, and the text after."""

from collections.abc import Sequence
from itertools import pairwise

from ctxdb.core.passage import Use
from ctxdb.core.uses import WIDEST, Uses
from ctxdb.db.store import Store
from ctxdb.encoder import Slot

NEARBY = 400  # characters to each side, which is more than the encoders read


def slot_of(use: Use) -> Slot:
    """In the user's text, with the sentences around it."""
    tokens = use.passage.tokens
    return _slot(use.passage.text, [(tokens[place].start, tokens[place].end) for place in use.places])


def slots_of(store: Store, uses: Uses) -> list[Slot | None]:
    """In the corpus's sentences; None for one that is being removed at this moment."""
    sentences = uses.sentences()
    ids, opening = uses.tokens.sentence_ids[sentences].tolist(), uses.tokens.starts[sentences]
    found = {row[0]: row[2:4] for row in store.binary("queries/examples.lines", sentences=ids, around=0)}

    def slot(sentence: int, first: int, last: int, gaps: int) -> Slot:
        text, starts = found[sentence]
        bounds = list(pairwise([*starts, len(text)]))[first : last + 1]
        own = [span for place, span in enumerate(bounds) if place > WIDEST or not gaps >> place & 1]
        return _slot(text, [(start, start + len(text[start:end].rstrip())) for start, end in own])

    gaps = [0] * len(uses) if uses.gaps is None else uses.gaps.tolist()
    rows = zip(ids, (uses.first - opening).tolist(), (uses.last - opening).tolist(), gaps, strict=True)
    return [slot(*row) if row[0] in found else None for row in rows]


def _slot(text: str, spans: Sequence[tuple[int, int]]) -> Slot:
    """A split phrase is joined, so that one word can replace it: "took off his hat", not "his hat off"."""
    (start, end), between = spans[0], ""
    target = text[start:end]
    for following, its_end in spans[1:]:
        skipped = text[end:following]
        target += " " * bool(skipped) + text[following:its_end]
        between, end = between + skipped.rstrip(), its_end
    return Slot(text[max(start - NEARBY, 0) : start], target, between + text[end : end + NEARBY])
