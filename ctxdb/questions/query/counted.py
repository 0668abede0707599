"""Paraphrases by the corpus's counts: `blend` and the paper's methods, which are SQL functions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, replace
from typing import Annotated, Any, Literal

from ctxdb.core.context import pairs
from ctxdb.core.good_examples import best_example
from ctxdb.core.profile import Profile, for_blend, for_paper, profiled
from ctxdb.core.target import Target
from ctxdb.core.words import spelling_of
from ctxdb.db.state import build_command, built
from ctxdb.db.store import Store
from ctxdb.errors import NotBuiltError, UsageError
from ctxdb.notes import note
from ctxdb.parameters import About
from ctxdb.parse.words import CONTENT, POS_NAMES
from ctxdb.questions.query.rows import Explained, Paraphrase
from ctxdb.questions.query.tally import Tally, phrase_named
from ctxdb.rows import Rows

Space = Annotated[Literal["syntax", "filtered", "window"], About("For the paper's methods.")]
Weight = Annotated[Literal["pmi", "count"], About("For the paper's methods.")]
WordNet = Annotated[bool, About("Let neural and blend use WordNet.")]
TOP = 10
MOST_CANDIDATES = 100_000
MOST_PHRASES = 500
CARRIERS = 4
FEW_USES = 50  # with so many, a word's neighbours begin to be more than chance


def check_space(store: Store, space: str) -> None:
    if space not in built(store).settings["spaces"]:
        raise NotBuiltError(
            f"The space {space!r} is not built. Run {build_command(store, f' --space {space}')}."
        )


def paraphrases_of(
    store: Store,
    target: Target,
    *,
    candidates: str | Sequence[str] | None = None,
    method: str = "blend",
    space: str = "syntax",
    weight: str = "pmi",
    wordnet: bool = True,
    explain: bool = False,
    top: int | None = None,
) -> Rows[Paraphrase] | Rows[Explained]:
    """Within a question: the paraphrases of a target that has been found."""
    given = given_words(candidates)
    usable = target.agrees or method == "blend" or space == "window"
    options = {
        "context": target.context if usable else [],
        "method": method,
        "space": space,
        "weight": weight,
        "wordnet": wordnet,
        "top": top or (None if given else TOP),
    }
    rows: list[Any] = []
    for words, others in _groups(store, target, given):
        if method == "blend":
            described = for_blend(store, target, wordnet=wordnet, others=others)
        else:
            described = for_paper(store, target, space, others)
        rows += _ranked(store, target, options | described | {"candidates": words}, explain)
    contextualised = any(row.contextualised for row in rows)
    rows = [replace(row, contextualised=contextualised) for row in sorted(rows, key=lambda row: -row.score)]
    _remark(target, rows, method, usable)
    if given:
        rows = [replace(row, word=typed) for row in rows for typed in given[row.word]][:top]
    return Rows(Explained, rows) if explain else Rows(Paraphrase, rows)


def _groups(
    store: Store, target: Target, given: Collection[str] | None
) -> list[tuple[list[str] | None, dict[str, Profile]]]:
    """The candidates that the built tables describe, and apart from them the phrases, with their profiles."""
    if given is None:
        return [(None, {})]
    several = [word for word in given if not word.isalpha() and word != target.headword.word]
    phrases = {}
    for word in several:
        if (phrase := phrase_named(store, word, target.headword.pos)) and phrase != target.headword:
            phrases[word] = profiled(store, phrase, phrase.uses(store), None)
        if len(phrases) > MOST_PHRASES:
            raise UsageError(f"--candidates takes up to {MOST_PHRASES} phrases, as each has to be counted.")
    words = [word for word in given if word not in phrases]
    return [(group, others) for group, others in ((words, {}), (list(phrases), phrases)) if group]


def _ranked(store: Store, target: Target, asked: dict[str, Any], explain: bool) -> list[Any]:
    tally, rows = Tally(store, target, asked), []
    for *columns, word_id in store.run("queries/paraphrases.ranked", **asked):
        columns += [columns[0], asked["method"]]  # its lemma for a form, so far
        rows.append(tally.recounted(Paraphrase(*columns), word_id))
    return _explained(store, rows, asked, tally) if explain else rows


def given_words(candidates: str | Sequence[str] | None) -> dict[str, list[str]] | None:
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


def nothing_like(target: Target) -> str:
    """Why a list of words like this one is empty."""
    word = target.headword
    if word.pos not in (*CONTENT, "p"):
        return f"No word is clearly like {word.word!r}, which is a {POS_NAMES[word.pos]}."
    which = "No word" if target.part is None else "No word of this part"
    return f"{which} is clearly like {word}{f': {why}' if (why := _scarcity(target)) else ' here'}."


def nothing_typical(target: Target) -> str:
    """Why one of the paper's methods fell back on the basic vector."""
    which = f"these uses of {target.headword}" if _narrowed(target) else str(target.headword)
    return f"The context was of no use: nothing like it is typical of {which}"


def _narrowed(target: Target) -> bool:
    return target.uses is not None and len(target.uses) < target.headword.count


def _scarcity(target: Target) -> str | None:
    word = target.headword
    uses = word.count if target.uses is None else len(target.uses)
    if uses >= FEW_USES:
        return None
    if _narrowed(target):
        return f"the question covers only {uses:,} of the {word.count:,} uses of {word.word!r}"
    return f"the corpus has too little on {word.word!r} (count {uses:,})"


def _remark(target: Target, rows: list[Paraphrase], method: str, usable: bool) -> None:
    if not rows:
        note(nothing_like(target))
    elif not usable and method != "none":
        note(f"The context was of no use, as the parser did not read the token as {target.headword}.")
    elif target.context and method == "blend" and not rows[0].contextualised:
        note("The context was of no use: the corpus seldom has these words in one like it.")
    elif target.context and method != "none" and not rows[0].contextualised:
        note(f"{nothing_typical(target)}.")
    if {row.source for row in rows} - {None} == {"wordnet"}:
        note(
            f"These come from WordNet alone: {_scarcity(target) or 'their uses here are not clearly alike'}."
        )


def _explained(store: Store, rows: list[Paraphrase], asked: dict[str, Any], tally: Tally) -> list[Explained]:
    shares: dict[str, dict[str, float]] = defaultdict(dict)
    if asked["method"] == "blend":
        for word, feature, share in store.run("queries/paraphrases.shares", **asked):
            shares[word][feature] = share
    explained = []
    for row, (carriers, linked) in zip(rows, carriers_of(store, rows, asked, tally), strict=True):
        uses = tally.uses_of(row)
        example = best_example(store, uses, linked) if uses else None
        explained.append(
            Explained(**asdict(row), carriers=carriers, shares=shares[row.word], example=example)
        )
    return explained


def carriers_of(
    store: Store, rows: list[Paraphrase], asked: dict[str, Any], tally: Tally
) -> Iterator[tuple[list[str], list[tuple[int, int]]]]:
    """For each row the context words that carried it, and the (relation id, word id) for its example."""
    carried: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    if asked["method"] != "none":
        listed = asked | {"candidates": [row.word for row in rows]}
        for word, relation, other, pos, close in store.run("queries/paraphrases.carriers", **listed):
            if close or asked["method"] != "blend":
                carried[word].append((relation, other, pos))
    for row in rows:
        links = tally.carriers.get(row.word, carried[row.word])
        # The sentence should show the user's own context word, where the corpus has it.
        entries = [f"{relation}:{other}/{pos}" for relation, other, pos in links]
        entries.sort(key=lambda entry: not {entry, entry[:-2]} & set(asked["context"]))
        linked = [(pair.relation_id or 0, pair.word_id or 0) for pair in pairs(store, entries[:CARRIERS])]
        yield list(dict.fromkeys(other for _, other, _ in links))[:CARRIERS], linked
