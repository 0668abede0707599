"""Paraphrases by the corpus's counts: `blend` and the paper's methods, which are SQL functions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Annotated, Any, Literal

from ctxdb.core.context import pairs
from ctxdb.core.good_examples import best_example
from ctxdb.core.headword import Headword
from ctxdb.core.target import Target
from ctxdb.core.uses import Uses
from ctxdb.core.words import spelling_of, word_named
from ctxdb.db.state import build_command, built
from ctxdb.db.store import Store
from ctxdb.errors import NotBuiltError, UsageError
from ctxdb.notes import note
from ctxdb.parameters import About
from ctxdb.parse.words import CONTENT, POS_NAMES
from ctxdb.questions.query.rows import Explained, Paraphrase
from ctxdb.rows import Rows

Method = Literal["blend", "none", "strict", "similarity"]
Space = Annotated[Literal["syntax", "filtered", "window"], About("For the paper's methods.")]
Weight = Annotated[Literal["pmi", "count"], About("For the paper's methods.")]
WordNet = Annotated[bool, About("Let blend use WordNet.")]
TOP = 10
MOST_CANDIDATES = 100_000
CARRIERS = 4
FEW_USES = 50  # with so many, a word's neighbours begin to be more than chance


def checked_method(store: Store, method: Method | None, space: str, weight: str) -> Method:
    varied = (space, weight) != ("syntax", "pmi")
    method = method or ("similarity" if varied else "blend")
    if method == "blend" and varied:
        raise UsageError(
            "--space and --weight go with the methods none, strict and similarity, not with blend."
        )
    if space not in built(store).settings["spaces"]:
        raise NotBuiltError(
            f"The space {space!r} is not built. Run {build_command(store, f' --space {space}')}."
        )
    return method


def paraphrases_of(
    store: Store,
    target: Target,
    *,
    candidates: str | Sequence[str] | None = None,
    method: Method = "blend",
    space: str = "syntax",
    weight: str = "pmi",
    wordnet: bool = True,
    explain: bool = False,
    top: int | None = None,
) -> Rows[Paraphrase] | Rows[Explained]:
    """Within a question: the paraphrases of a target that has been found."""
    given = _given(candidates)
    usable = target.agrees or method == "blend" or space == "window"
    asked = {
        "word": target.headword.head.word,
        "pos": target.headword.head.pos,
        "context": target.context if usable else [],
        "candidates": given and list(given),
        "wordnet": wordnet,
        "top": top or (None if given else TOP),
    }
    rows: Rows[Any] = store.rows(
        Paraphrase, "queries/paraphrases.ranked", **asked, method=method, space=space, weight=weight
    )
    _remark(target, rows, method, usable)
    if explain:
        rows = _explained(store, rows, asked, method)
    if given:
        return Rows(rows.kind, [replace(row, word=typed) for row in rows for typed in given[row.word]][:top])
    return rows


def _given(candidates: str | Sequence[str] | None) -> dict[str, list[str]] | None:
    """Each candidate's spelling in the corpus, and how the user spelled it."""
    if candidates is None:
        return None
    typed = (
        [part.strip() for part in candidates.split(",") if part.strip()]
        if isinstance(candidates, str)
        else candidates
    )
    if not 0 < len(typed) <= MOST_CANDIDATES:
        raise UsageError(f"--candidates takes from 1 to {MOST_CANDIDATES:,} words, not {len(typed):,}.")
    given = defaultdict(list)
    for word in dict.fromkeys(typed):
        given[spelling_of(word)].append(word)
    return given


def nothing_like(headword: Headword, uses: int) -> str:
    """Why a list of words like this one is empty."""
    if headword.pos not in (*CONTENT, "p"):
        return f"No word is clearly like {headword.word!r}, which is a {POS_NAMES[headword.pos]}."
    why = f": the corpus has too little to go on (count {uses:,})" if uses < FEW_USES else " here"
    return f"No word is clearly like {headword}{why}."


def _remark(target: Target, rows: Rows[Paraphrase], method: str, usable: bool) -> None:
    word = target.headword
    uses = word.count if target.uses is None else len(target.uses)
    if not rows:
        note(nothing_like(word, uses))
    elif not usable and method != "none":
        note(f"The context was of no use, as the parser did not read the token as {word}.")
    elif target.context and method != "none" and not rows[0].contextualised:
        note(f"The context was of no use: the corpus seldom has {word} in one like it.")
    if {row.source for row in rows} - {None} == {"wordnet"}:
        why = (
            f"has too little on {word} (count {uses:,})"
            if uses < FEW_USES
            else "does not use them like it here"
        )
        note(f"These come from WordNet alone: the corpus {why}.")


def _explained(store: Store, rows: Rows[Paraphrase], asked: dict[str, Any], method: str) -> Rows[Explained]:
    shares: dict[str, dict[str, float]] = defaultdict(dict)
    carried: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    if method == "blend":
        for word, feature, share in store.run("queries/paraphrases.shares", **asked):
            shares[word][feature] = share
    if method != "none":
        asked = {**asked, "candidates": [row.word for row in rows]}
        for word, relation, other, pos, close in store.run("queries/paraphrases.carriers", **asked):
            if close or method != "blend":
                carried[word].append((relation, other, pos))
    explained = Rows(Explained)
    for row in rows:
        carriers = list(dict.fromkeys(other for _, other, _ in carried[row.word]))[:CARRIERS]
        # The sentence should show the user's own context word, where the corpus has it.
        entries = [f"{relation}:{other}/{pos}" for relation, other, pos in carried[row.word]]
        entries = sorted(entries, key=lambda entry: not {entry, entry[:-2]} & set(asked["context"]))[
            :CARRIERS
        ]
        linked = [(pair.relation_id or 0, pair.word_id or 0) for pair in pairs(store, entries)]
        known = word_named(store, row.word, row.pos)
        example = best_example(store, Uses.of_word(store, known), linked) if known else None
        explained.append(
            Explained(**asdict(row), carriers=carriers, shares=shares[row.word], example=example)
        )
    return explained
