"""A headword's senses, induced from its uses."""

from typing import NamedTuple

import numpy as np

from ctxdb.arrays import Floats, Ints, places_in
from ctxdb.core.headword import Headword
from ctxdb.core.part import Part
from ctxdb.core.recent import recent
from ctxdb.core.senses.contexts import Contexts
from ctxdb.core.senses.induction import MOST_USES, Method, induce
from ctxdb.core.uses import Uses
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError
from ctxdb.notes import note

DEFAULT: Method = "contexts"


class Labelled(NamedTuple):
    uses: Uses
    labels: Ints  # each use's sense, from 0; -1 if it has none
    typicality: Floats  # its closeness to that sense
    total: int  # the uses that these are a sample of


def labelled(
    store: Store, headword: Headword, part: Part | None, method: Method = DEFAULT, seed: int = 0
) -> Labelled:
    """A part's uses go to the senses of the whole corpus, so that a sense has one number everywhere."""
    found = _labelled(store, headword, part, method, seed)
    if len(found.uses) < found.total:
        note(f"The senses of {headword} cover a sample: {len(found.uses):,} of its {found.total:,} uses.")
    return found


def sense_uses(store: Store, headword: Headword, part: Part | None, sense: int) -> Uses:
    count = int(induce(store, headword, DEFAULT, 0).labels.max()) + 1
    if not 1 <= sense <= count:
        raise NotFoundError(
            f"There is no sense {sense} of {headword}, which has {count} in corpus {store.name!r}. "
            "`ctxdb senses` lists them."
        )
    found = labelled(store, headword, part)
    return found.uses[found.labels == sense - 1]


@recent(8)
def _labelled(store: Store, headword: Headword, part: Part | None, method: Method, seed: int) -> Labelled:
    found = induce(store, headword, method, seed)
    if part is None:
        return Labelled(found.uses, found.labels, found.typicality, headword.count)
    own = headword.uses(store).within(part)
    uses = own.sample(MOST_USES[method], seed)
    closeness = found.closeness(Contexts.of_uses(uses))
    labels = np.where(closeness.any(axis=1), closeness.argmax(axis=1), -1)
    clustered = places_in(found.uses.first, uses.first)
    labels[clustered >= 0] = found.labels[clustered[clustered >= 0]]
    return Labelled(uses, labels, closeness[np.arange(len(uses)), labels], len(own))
