"""The user's corrections of lemmas."""

from dataclasses import dataclass
from typing import Annotated

from ctxdb.db.schema import open_stored, prepare, present
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.manage.build import build
from ctxdb.parameters import About, command
from ctxdb.parse.words import MAX_WORD, POS_NAMES, fold
from ctxdb.rows import Rows

FILE = "store/mending"


@dataclass(frozen=True)
class Correction:
    form: str
    pos: str
    lemma: str


@command("lemma axes axis --pos n", "lemma", "lemma axes --forget", panel="Corpora")
def lemma(
    store: Store,
    /,
    form: Annotated[str | None, About("A word as it is written.", "FORM")] = None,
    lemma: Annotated[str | None, About("What to count it under.", "LEMMA")] = None,
    *,
    pos: Annotated[str | None, About("Needed where the form has several parts of speech.", "POS")] = None,
    forget: Annotated[bool, About("Drop the form's correction.")] = False,
) -> Rows[Correction]:
    """List the corrections of lemmas, or make or forget one. A change counts the corpus again.

    A correction is stored with the corpus, and holds for any capitals and in files that came parsed too.
    """
    if pos is not None and pos not in POS_NAMES:
        raise UsageError(f"{pos!r} is no part of speech. Choose from {', '.join(POS_NAMES)}.")
    if form is None and (forget or lemma is not None):
        raise UsageError("Give the form whose lemma is meant.")
    if forget and lemma is not None:
        raise UsageError("To forget a correction, give its form alone.")
    form, lemma = (None if text is None else _spelling(text) for text in (form, lemma))
    open_stored(store)
    if form is None or (lemma is None and not forget):
        if not present(store, ["stored_corrections"]):  # format 0001
            return Rows(Correction)
        listed = store.rows(Correction, f"{FILE}.corrections")
        return Rows(
            Correction, [row for row in listed if form in (None, row.form) and pos in (None, row.pos)]
        )
    with store.writing():
        prepare(store)
        changed = _forget(store, form, pos) if lemma is None else _correct(store, form, lemma, pos)
        build(store)
    return changed


def _spelling(text: str) -> str:
    spelling = fold(text.strip())
    if (
        len(spelling) > MAX_WORD
        or not spelling.isprintable()
        or " " in spelling
        or not any(map(str.isalnum, spelling))
    ):
        raise UsageError(f"{text[:MAX_WORD]!r} is not one word. A phrase follows the lemmas of its words.")
    return spelling


def _forget(store: Store, form: str, pos: str | None) -> Rows[Correction]:
    with store.transaction():
        forgotten = store.rows(Correction, f"{FILE}.forget", form=form, pos=pos)
        if not forgotten:
            raise NotFoundError(
                f"There is no correction of {form!r}{f' as {POS_NAMES[pos]}' if pos else ''}."
            )
        store.run(f"{FILE}.revise")
    return forgotten


def _correct(store: Store, form: str, lemma: str, pos: str | None) -> Rows[Correction]:
    pos = pos or _only_pos(store, form)
    with store.transaction():
        if store.value(f"{FILE}.correct", form=form, pos=pos, lemma=lemma):
            store.run(f"{FILE}.revise")
    return Rows(Correction, [Correction(form, pos, lemma)])


def _only_pos(store: Store, form: str) -> str:
    build(store)
    found = store.column(f"{FILE}.readings", form=form)
    if not found:
        raise NotFoundError(
            f"{form!r} does not occur. To correct it for later documents, give its part of speech."
        )
    if len(found) > 1:
        choices = " or ".join(f"{pos} ({POS_NAMES[pos]})" for pos in found)
        raise UsageError(f"{form!r} has several parts of speech here. Give one: {choices}.")
    return found[0]
