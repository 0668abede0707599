"""What a word means here: the words that could stand in its place."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Unpack

from ctxdb.db.state import SPACES, build_command, built, question
from ctxdb.db.store import Store
from ctxdb.errors import NotBuiltError, UsageError
from ctxdb.meaning.context import ContextOptions, pairs
from ctxdb.meaning.lexicography.good_examples import best_example
from ctxdb.meaning.target import Target, find_target
from ctxdb.meaning.words import check_choice, check_top, readings, spelling_of, too_little
from ctxdb.notes import note
from ctxdb.rows import Rows

METHODS = ("blend", "none", "strict", "similarity")
WEIGHTS = ("pmi", "count")
TOP = 10
MOST_CANDIDATES = 100_000
CARRIERS = 4


@dataclass(frozen=True)
class Paraphrase:
    word: str
    pos: str
    score: float  # for blend, from 0 to 1; for the paper's methods, the dot product
    uses: int  # of this word with the context words or their near neighbours; without a context, all its uses
    count: int  # its frequency
    source: str | None  # what vouches for it: "corpus", "wordnet" or "both"; None for an unknown word
    contextualised: bool  # false where the context was of no use


@dataclass(frozen=True)
class Explained(Paraphrase):
    carriers: list[str]  # the context words that carried it
    shares: dict[str, float]  # blend's features, in log-odds against an average candidate
    example: str | None


@question
def query(
    store: Store,
    /,
    word: str,
    *,
    pos: str | None = None,
    sentence: str | None = None,
    at: int | None = None,
    candidates: str | Sequence[str] | None = None,
    method: str | None = None,
    space: str = "syntax",
    weight: str = "pmi",
    wordnet: bool = True,
    explain: bool = False,
    top: int | None = None,
    **context: Unpack[ContextOptions],
) -> Rows[Any]:
    """Paraphrases of a word in context, best first, as `Paraphrase` rows; with `explain`, as `Explained`.

    The context is `obj="tax"` and the like, or a `sentence`, with `at` where the word occurs twice.
    `candidates` ranks just those, and returns all of them; otherwise the `top` ten come from the whole
    vocabulary. `method` is "blend" (the default) or the paper's "none", "strict" or "similarity".
    `space` and `weight` are for the paper's methods, and alone imply "similarity".
    """
    method = checked_method(store, method, space, weight)
    check_top(top)
    target = find_target(store, word, pos, sentence, at, context)
    return paraphrases_of(
        store,
        target,
        candidates=candidates,
        method=method,
        space=space,
        weight=weight,
        wordnet=wordnet,
        explain=explain,
        top=top,
    )


def checked_method(store: Store, method: str | None, space: str, weight: str) -> str:
    varied = (space, weight) != ("syntax", "pmi")
    method = method or ("similarity" if varied else "blend")
    for option, value, choices in (
        ("method", method, METHODS),
        ("space", space, SPACES),
        ("weight", weight, WEIGHTS),
    ):
        check_choice(option, value, choices)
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
    method: str = "blend",
    space: str = "syntax",
    weight: str = "pmi",
    wordnet: bool = True,
    explain: bool = False,
    top: int | None = None,
) -> Rows[Any]:
    """Within a question: the paraphrases of a target that has been found."""
    given = _given(candidates)
    usable = target.agrees or method == "blend" or space == "window"
    asked = {
        "word": target.word.word,
        "pos": target.word.pos,
        "context": target.context if usable else [],
        "candidates": given and list(given),
        "wordnet": wordnet,
        "top": top or (None if given else TOP),
    }
    rows = store.rows(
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


def _remark(target: Target, rows: Rows[Paraphrase], method: str, usable: bool) -> None:
    word = target.word
    if not rows:
        note(too_little(word))
    elif not usable and method != "none":
        note(f"The context was of no use, as the parser did not read the token as {word}.")
    elif target.context and method != "none" and not rows[0].contextualised:
        note(f"The context was of no use: the corpus has too little like it for {word}.")
    if {row.source for row in rows} - {None} == {"wordnet"}:
        note(f"These come from WordNet alone: the corpus has too little on {word} (count {word.count:,}).")


def _explained(store: Store, rows: Rows[Paraphrase], asked: dict[str, Any], method: str) -> Rows[Any]:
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
        known = next((word for word in readings(store, row.word) if word.pos == row.pos), None)
        example = best_example(store, known.id, linked) if known else None
        explained.append(
            Explained(**asdict(row), carriers=carriers, shares=shares[row.word], example=example)
        )
    return explained
