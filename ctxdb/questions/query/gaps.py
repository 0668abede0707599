"""The sentences in which the encoders read a target: the user's, or the corpus's in its stead."""

import numpy as np

from ctxdb.core.context import having, is_offset
from ctxdb.core.encoding import slot_of, slots_of
from ctxdb.core.good_examples import by_shape
from ctxdb.core.target import Target
from ctxdb.core.uses import Uses
from ctxdb.db.store import Store
from ctxdb.encoder import Slot
from ctxdb.errors import NotFoundError
from ctxdb.substitutes.gap import Encoders, Gap

STAND_INS = 2  # one may be in another sense; a third would take a question past five times blend's time
WELL_SHAPED = 24  # uses, among which the short ones are chosen
SHORT = 14  # tokens: enough to show a sense, and quick to read
SEARCHED = 100_000  # uses of a very frequent word that are searched for a link


def gaps_of(store: Store, encoders: Encoders, target: Target, wordnet: bool) -> list[Gap]:
    word, rules = target.headword, encoders.rules

    entries = (entry.partition(":") for entry in target.context if not is_offset(entry))
    links = [(relation, other.partition("/")[0]) for relation, _, other in entries]

    def gap(slot: Slot, guess: str = "") -> Gap:
        tag = rules.tag_of(slot.before, slot.target, word.word, word.pos, guess)
        return Gap(encoders, slot, word.word, word.pos, tag, wordnet, links)

    if target.use is not None:
        return [gap(slot_of(target.use), target.use.token.tag)]
    slots = short_sentences(store, _uses(store, target), STAND_INS) if word.count else []
    if not slots or (links and len(slots) < STAND_INS):
        before, after = rules.frame(word.pos, links)
        slots.append(Slot(before, word.word, after))
    return list(map(gap, slots))


def _uses(store: Store, target: Target) -> Uses:
    uses = target.headword.uses(store) if target.uses is None else target.uses
    try:
        return having(store, uses[:: len(uses) // SEARCHED + 1], target.context)
    except NotFoundError:  # the corpus lacks a context word, which has been noted
        return uses[:0]


def short_sentences(store: Store, uses: Uses, most: int) -> list[Slot]:
    """Well shaped, and each with a text of its own."""
    uses = uses[by_shape(uses, 0, WELL_SHAPED)]
    sentences, tokens = uses.sentences(), uses.tokens
    lengths = tokens.starts[sentences + 1] - tokens.starts[sentences]
    chosen = np.lexsort((abs(lengths - SHORT), tokens.grades[sentences]))[: 2 * most]
    return list(dict.fromkeys(filter(None, slots_of(store, uses[chosen]))))[:most]
