"""Choosing a method, and what all methods' rows have in common."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from ctxdb.core.encoding import slot_of
from ctxdb.core.parsing import language_in
from ctxdb.core.target import Target
from ctxdb.core.words import spelling_of
from ctxdb.db.store import Store
from ctxdb.errors import DownloadError, UsageError
from ctxdb.notes import note
from ctxdb.questions.query import counted, neural
from ctxdb.questions.query.rows import Explained, Paraphrase
from ctxdb.rows import Rows
from ctxdb.substitutes.gap import Encoders

Method = Literal["neural", "blend", "none", "strict", "similarity"]


def chosen_method(store: Store, asked: Method | None, space: str = "syntax", weight: str = "pmi") -> Method:
    """The one that will answer: `blend` stands in where there are no encoders."""
    varied = (space, weight) != ("syntax", "pmi")
    method = asked or ("similarity" if varied else "neural")
    if method in ("neural", "blend") and varied:
        raise UsageError(
            f"--space and --weight go with the methods none, strict and similarity, not with {method}."
        )
    counted.check_space(store, space)
    if method != "neural":
        return method
    if language_in(store).substitution is None:
        if asked:
            note("The encoders know only English, so this answer is blend's.")
        return "blend"
    try:
        Encoders.of(language_in(store))
    except DownloadError as error:
        note(f"{error} Until then, the answers are blend's.")
        return "blend"
    return method


def paraphrases_of(
    store: Store,
    target: Target,
    method: Method,
    *,
    typed: str = "",
    candidates: str | Sequence[str] | None = None,
    space: str = "syntax",
    weight: str = "pmi",
    counts: bool = True,
    **options: Any,
) -> Rows[Paraphrase] | Rows[Explained]:
    """Within a question. Without a sentence, the forms follow the word as it was `typed`."""
    rows: Rows[Any]
    if method == "neural":
        encoders = Encoders.of(language_in(store))
        rows = neural.paraphrases_of(store, encoders, target, candidates=candidates, counts=counts, **options)
    else:
        rows = counted.paraphrases_of(
            store, target, candidates=candidates, method=method, space=space, weight=weight, **options
        )
    return Rows(rows.kind, _inflected(store, target, rows, typed))


def _inflected(store: Store, target: Target, rows: Sequence[Any], typed: str) -> list[Any]:
    """A row comes with its lemma for a form."""
    language, word, use = language_in(store), target.headword, target.use
    if language.substitution is None:
        return list(rows)
    before, written, _ = slot_of(use) if use else ("", spelling_of(typed), "")
    tag = language.substitution.tag_of(before, written, word.word, word.pos, use.token.tag if use else "")

    def fitted(lemma: str) -> str:
        form = language.inflect(lemma, tag)
        if written.isupper() and len(written) > 1 and word.pos != "n":  # a noun in capitals is an acronym
            return form.upper()
        return form[:1].upper() + form[1:] if written[:1].isupper() and not written[:2].isupper() else form

    return [replace(row, form=fitted(row.form)) for row in rows]
