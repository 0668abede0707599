"""How alike two uses are to the encoders, and the corpus's uses that are most like the user's."""

import numpy as np

from ctxdb.core.context import is_offset, pairs
from ctxdb.core.encoding import slot_of, slots_of
from ctxdb.core.good_examples import by_shape
from ctxdb.core.parsing import language_in
from ctxdb.core.passage import Use
from ctxdb.core.uses import Uses
from ctxdb.core.words import vocabulary
from ctxdb.db.store import Store
from ctxdb.encoder import load_swap
from ctxdb.errors import UsageError
from ctxdb.notes import note
from ctxdb.substitutes.gap import Encoders

SCANNED = 5000  # uses, for the words that they share with the user's sentence
READ = 60  # of those, by the encoder: half a second of one core
LINK_WEIGHT = 2  # of a shared word that is linked in the same way, beyond its weight as a word


def likeness(encoders: Encoders, one: Use, other: Use) -> float:
    """The mean of the swap's cosine and the mask's, which together tell senses apart better than either."""
    first, second = (
        np.append(encoders.swap.vector(slot), encoders.mask.read(slot).vector)
        for slot in map(slot_of, (one, other))
    )
    return float(first @ second) / 2


def most_like(store: Store, uses: Uses, use: Use) -> Uses:
    """The nearest first."""
    if (rules := language_in(store).substitution) is None:
        raise UsageError("--sentence needs the encoders, which know only English. Try --like WORD.")
    swap = load_swap(rules.swap)
    if len(uses) > READ:
        note(f"These are the {READ} of {len(uses):,} uses that share most words with the sentence.")
        uses = uses[by_shape(uses, 0, SCANNED)]
        uses = uses[np.argsort(-_overlap(store, uses, use), kind="stable")[:READ]]
    own = swap.vector(slot_of(use))
    cosines = np.array([swap.vector(slot) @ own if slot else -1 for slot in slots_of(store, uses)])
    return uses[np.argsort(-cosines, kind="stable")]


def _overlap(store: Store, uses: Uses, use: Use) -> np.ndarray:
    """The words that each shares with the use, a rare one and a near one counting for more."""
    found = [pair for pair in pairs(store, use.context(nearby=True)) if pair.word_id]
    known = vocabulary(store, [pair.word_id or 0 for pair in found])
    rarity = np.append(np.log(uses.tokens.size / (known.counts + 1)).clip(0) ** 2, 0)  # the last: any other
    near, links = uses.nearby(), uses.links()
    weights = rarity[known.places(near.words)] / np.sqrt(abs(near.offsets))
    overlap = np.bincount(near.uses, weights, len(uses))
    for pair in found:
        if not is_offset(pair.entry):
            same = (links.relations == pair.relation_id) & (links.words == pair.word_id)
            overlap[links.uses[same]] += LINK_WEIGHT * rarity[known.places(pair.word_id or 0)]
    return overlap
