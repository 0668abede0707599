"""Trends: how often words or patterns occur over a date or a number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Annotated

import numpy as np

from ctxdb.arrays import Floats
from ctxdb.core.counting import MILLION, Counts
from ctxdb.core.groups import Groups, Value, grouped
from ctxdb.core.headword import resolve
from ctxdb.core.part import Part, Where, part_where
from ctxdb.core.selection import Cql, Exact, Sense, labelled_share, search
from ctxdb.core.senses import labelled
from ctxdb.core.uses import Uses
from ctxdb.core.words import Pos
from ctxdb.db.fields import field_names, field_of
from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.notes import note
from ctxdb.parameters import About, command, listed
from ctxdb.questions.trend.periods import Periods, periods_of
from ctxdb.rows import Rows

Z = 1.959964  # standard deviations that hold 95%
MOST_WORDS = 50
TIME_FIELDS = ("date", "year")


@dataclass(frozen=True)
class Period:
    """An item in a period. One without any text has no rate, which is not a rate of 0."""

    period: Value  # where it starts
    item: str
    count: int
    tokens: int
    per_million: float | None
    low: float | None  # the rate's 95% interval
    high: float | None
    end: Value  # where the next one starts
    over: str  # the field


@command(
    "trend liberty freedom --over year --step 10",
    "trend 'terror*' --over date --step month --plot terror.png",
    slow=True,
)
@question
def trend(
    store: Store,
    /,
    word: Annotated[str | Sequence[str], About("Words, phrases or patterns.", "WORD")],
    *,
    over: Annotated[
        str | None, About("A field of dates or numbers; by default date or year.", "FIELD")
    ] = None,
    step: Annotated[
        str | float | None, About("The length of a period.", "N|year|month|day", numbers=True)
    ] = None,
    senses: Annotated[bool, About("Each sense by itself.")] = False,
    pos: Pos = None,
    cql: Cql = False,
    exact: Exact = False,
    where: Where = None,
    sense: Sense = None,
    top: Annotated[int | None, About("Only the last so many periods.", "N", least=1)] = None,
    plot: Annotated[
        str | PathLike[str] | None, About("Draw it: a .png, .svg or .pdf file.", "FILE", local=True)
    ] = None,
) -> Rows[Period]:
    """The frequency of words or patterns over a date or a number, with 95% intervals."""
    words = list(dict.fromkeys(listed(word)))
    if not 0 < len(words) <= MOST_WORDS:
        raise UsageError(f"Give 1 to {MOST_WORDS} words, as in `ctxdb trend liberty freedom --over year`.")
    if senses and (cql or exact or sense):
        raise UsageError("--senses goes with a word or a phrase in all its forms and senses.")
    part = part_where(store, where)
    name, periods, groups = _periods(
        store, over or _time_field(store), None if step is None else str(step), part
    )
    columns = []
    for each in words:
        try:
            if senses:
                found = _senses(store, each, pos, part)
            else:
                found = {each: search(store, each, pos=pos, exact=exact, cql=cql, part=part, sense=sense)}
        except NotFoundError as error:
            if len(words) == 1 or senses or sense:
                raise
            note(str(error))  # beside other words, one that never occurs is a line of zeros
            found = {each: Uses.at(store, *np.zeros((3, 0), np.int64))}
        share = labelled_share(store, each, pos, part) if senses or sense else 1
        columns += [list(_rows(name, periods, groups, *one, share))[-(top or 0) :] for one in found.items()]
    rows = Rows(Period, (row for same_period in zip(*columns, strict=True) for row in same_period))
    if plot:
        from ctxdb.questions.trend.plot import draw

        draw(rows, Path(plot))
    return rows


def _time_field(store: Store) -> str:
    names = field_names(store)
    found = [name for wanted in TIME_FIELDS for name in names if name.lower() == wanted][:1]
    found = found or [name for name in names if field_of(store, name).type in ("date", "number")]
    if len(found) == 1:
        return found[0]
    if found:
        raise UsageError(f"Choose a field with --over: {', '.join(found)}.")
    raise UsageError(
        f"The documents of corpus {store.name!r} have no field of dates or numbers. "
        "`ctxdb ingest` gives them one, with --metadata or --name-pattern."
    )


def _periods(store: Store, name: str, step: str | None, part: Part | None) -> tuple[str, Periods, Groups]:
    field, groups = grouped(store, name, part)
    if not field.values:
        raise NotFoundError(f"None of those documents has a {field.name}.")
    periods = periods_of(field, step)
    if len(odd := np.flatnonzero(periods.of_values < 0)):
        note(
            f"Left out: {field.sizes[odd].sum():,} of the documents, whose {field.name} is no date "
            f"or number, such as {field.values[odd[0]][:60]!r}."
        )
    return field.name, periods, groups.merged(periods.of_values, len(periods.bounds) - 1)


def _senses(store: Store, typed: str, pos: str | None, part: Part | None) -> dict[str, Uses]:
    uses, labels, *_ = labelled(store, resolve(store, typed, pos), part)
    return {f"{typed} {n + 1}": uses[labels == n] for n in range(labels.max(initial=-1) + 1)}


def _rows(
    name: str, periods: Periods, groups: Groups, item: str, uses: Uses, share: float
) -> Iterator[Period]:
    """The uses are that `share` of all."""
    own, scale = groups.counts(uses.first), MILLION / share
    counts, sizes = groups.totals(own).tolist(), groups.totals(groups.lengths[groups.documents]).tolist()
    low, high = (scale * bound for bound in intervals(groups, own))
    for n, (count, size) in enumerate(zip(counts, sizes, strict=True)):
        rate, least, most = (scale * count / size, float(low[n]), float(high[n])) if size else (None,) * 3
        yield Period(periods.bounds[n], item, count, size, rate, least, most, periods.bounds[n + 1], name)


def intervals(groups: Groups, counts: Counts) -> tuple[Floats, Floats]:
    """The Poisson score interval of each group's rate, from the count in each of its documents.

    Words come in bursts, so the variance is multiplied by how much more the documents differ than chance
    would make them (the design effect): fifty uses in one speech say less than one use in each of fifty.
    """
    lengths = groups.lengths[groups.documents]
    total, size = groups.totals(counts), np.maximum(groups.totals(lengths), 1)
    documents = np.bincount(groups.groups, minlength=groups.size)
    squares = np.bincount(groups.groups, (counts - lengths * (total / size)[groups.groups]) ** 2, groups.size)
    effect = np.maximum(squares * documents / np.maximum(documents - 1, 1) / np.maximum(total, 1), 1)
    shift = Z * Z * effect / 2
    high = total + shift + np.sqrt(shift * (2 * total + shift))
    return total**2 / high / size, high / size  # the two roots' product is the count's square
