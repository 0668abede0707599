"""Paraphrases by the corpus's evidence and the encoders', weighed together."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import islice
from statistics import fmean
from typing import Any, NamedTuple

from ctxdb.core.target import Target
from ctxdb.core.uses import Uses
from ctxdb.core.words import words_spelled
from ctxdb.db.store import Store
from ctxdb.notes import note
from ctxdb.questions.query.counted import TOP, carriers_of, given_words, nothing_like
from ctxdb.questions.query.evidence import FILE, Counted, Evidence
from ctxdb.questions.query.gaps import gaps_of, short_sentences
from ctxdb.questions.query.rows import Explained, Paraphrase
from ctxdb.questions.query.tally import Tally
from ctxdb.rows import Rows
from ctxdb.substitutes import ranker
from ctxdb.substitutes.barred import are_contrary
from ctxdb.substitutes.gap import Encoders, Gap
from ctxdb.substitutes.relatives import SISTER, shares_of

AT_ONCE = 500  # candidates, whose vectors take 18 kB each
RUNNERS_UP = 5  # beyond `top`, that are read in the further sentences too
EXAMPLES = 6  # sentences that are compared with the target's, for each row
SAME_SENSE = 0.7  # the least cosine between a word in the target's place and in its example
LONG_EXAMPLE = 2000  # characters, so that a hundred more cost an example 0.05 of that cosine


class Ranked(NamedTuple):
    word: str
    score: float
    shares: dict[str, float]


def paraphrases_of(
    store: Store,
    encoders: Encoders,
    target: Target,
    *,
    candidates: str | Sequence[str] | None = None,
    wordnet: bool = True,
    counts: bool = True,
    explain: bool = False,
    top: int | None = None,
) -> Rows[Paraphrase] | Rows[Explained]:
    """Within a question: the paraphrases of a target that has been found."""
    evidence = evidence_for(store, encoders, target, wordnet=wordnet, counts=counts)
    gap, tally = evidence.gaps[0], Tally(store, target, evidence.asked)

    def row(ranked: Ranked) -> Paraphrase:
        counted, word = evidence.counted[ranked.word], ranked.word
        facts = counted.uses or 0, counted.count, counted.source, bool(target.context), word, "neural"
        found = tally.recounted(Paraphrase(word, gap.pos, ranked.score, *facts), counted.word_id)
        return replace(found, source=_source(gap, found))

    if (given := given_words(candidates)) is None:
        ranked = _ranked(evidence, evidence.proposals(min(top or TOP, 1000)), (top or TOP) + RUNNERS_UP)
        found = ((each, row(each), each.word) for each in _distinct(evidence, ranked))
        # Only the corpus can tell which of the mask's words are function words.
        beyond = target.part is None and gap.pos != "f"
        chosen = list(islice((each for each in found if each[1].count or beyond), top or TOP))
    else:
        typed_as: dict[str, list[str]] = {}
        for spelling, typed in given.items():
            typed_as.setdefault(lemma_of(store, gap, spelling), []).extend(typed)
        ranked = _ranked(evidence, list(typed_as), len(typed_as))[:top]
        chosen = [(each, row(each), typed) for each in ranked for typed in typed_as[each.word]][:top]
    if not target.headword.count:
        note(f"Corpus {store.name!r} lacks {target.headword}, so it gave no evidence for this answer.")
    if not chosen:
        note(nothing_like(target))
    rows: list[Any] = [each[1] for each in chosen]
    if explain:
        rows = list(_explained(evidence, tally, rows, [each[0].shares for each in chosen]))
    rows = [replace(each, word=typed) for each, (*_, typed) in zip(rows, chosen, strict=True)]
    return Rows(Explained, rows) if explain else Rows(Paraphrase, rows)


def evidence_for(
    store: Store, encoders: Encoders, target: Target, *, wordnet: bool = True, counts: bool = True
) -> Evidence:
    wordnet = wordnet and store.value("queries/profiles.has_wordnet")
    return Evidence(store, target, gaps_of(store, encoders, target, wordnet), counts)


def lemma_of(store: Store, gap: Gap, spelling: str) -> str:
    """A given candidate's: by the lexicon, else by the corpus."""
    language = gap.encoders.language
    if language.knows(spelling, gap.pos) or (gap.wordnet and shares_of(spelling, gap.pos)):
        return spelling
    for lemma, pos in language.lemmas(spelling):
        if pos == gap.pos and (" " in lemma or language.knows(lemma, pos)):
            return lemma
    return next((word.word for word in words_spelled(store, spelling) if word.pos == gap.pos), spelling)


def _ranked(evidence: Evidence, words: list[str], kept: int) -> list[Ranked]:
    """By their mean shares in the sentences. Only the best are `kept` after the first."""
    first = evidence.gaps[0]
    model = ranker.shipped(first.encoders.rules.weights, evidence.tokens, wordnet=first.relatives is not None)
    read: dict[str, list[dict[str, float]]] = {word: [] for word in words}

    def weighed(word: str) -> Ranked:
        shares = {kind: fmean(each[kind] for each in read[word]) for kind in read[word][0]}
        score = 0.0 if word == first.lemma else model.score(first.pos, shares)
        return _as_term(first, Ranked(word, score, shares), evidence.counted[word])

    ranked: list[Ranked] = []
    for gap in evidence.gaps:
        for some in (words[start : start + AT_ONCE] for start in range(0, len(words), AT_ONCE)):
            shares = model.shares(evidence.features(gap, some))
            for place, word in enumerate(some):
                read[word].append({kind: float(values[place]) for kind, values in shares.items()})
        ranked = sorted(map(weighed, words), key=lambda each: (-each.score, each.word))
        words = [each.word for each in ranked[:kept]]
    return ranked


def _as_term(gap: Gap, ranked: Ranked, counted: Counted) -> Ranked:
    """The encoders know little of a field's own term, so they cannot lower what the corpus says of it."""
    if counted.score is None or not counted.count or not 0 < ranked.score < counted.score < 1:
        return ranked
    if not any(is_term(gap, word) for word in (gap.lemma, ranked.word)):
        return ranked
    rise = math.log(counted.score / (1 - counted.score) * (1 - ranked.score) / ranked.score)
    return Ranked(ranked.word, counted.score, ranked.shares | {"term": rise})


def is_term(gap: Gap, word: str) -> bool:
    """One word, which no dictionary of ours lists and the encoders cut into pieces."""
    encoders = gap.encoders
    if " " in word or encoders.language.knows(word, gap.pos) or (gap.wordnet and shares_of(word, gap.pos)):
        return False
    return len(encoders.mask.network.pieces(word)) > 1


def _distinct(evidence: Evidence, ranked: list[Ranked]) -> Iterator[Ranked]:
    """Without another spelling of the target or of a better word, and without the best word's opposites."""
    gap = evidence.gaps[0]
    seen = {evidence.store.value(f"{FILE}.spelling_key", word=gap.lemma)}
    for each in ranked:
        key = evidence.counted[each.word].spelling_key
        if key not in seen and not are_contrary(gap, ranked[0].word, each.word):
            seen.add(key)
            yield each


def _source(gap: Gap, row: Paraphrase) -> str | None:
    linked = gap.relatives is not None and gap.relatives.strengths(row.word)[:SISTER].any()
    if row.count:
        return "both" if linked or row.source in ("both", "wordnet") else "corpus"
    if linked:
        return "wordnet"
    unreadable = gap.encoders.mask.network.unknown in gap.encoders.mask.network.pieces(row.word)
    return None if unreadable or is_term(gap, row.word) else "encoder"


def _explained(
    evidence: Evidence, tally: Tally, rows: list[Paraphrase], shares: list[dict[str, float]]
) -> Iterator[Explained]:
    carried = carriers_of(evidence.store, rows, evidence.asked, tally)
    for row, own, (carriers, links) in zip(rows, shares, carried, strict=True):
        uses = tally.uses_of(row)
        example = _example(evidence.store, evidence.gaps[0], row.word, uses, links) if uses else None
        ordered = dict(sorted(own.items(), key=lambda share: -share[1]))
        yield Explained(**asdict(row), carriers=carriers, shares=ordered, example=example)


def _example(store: Store, gap: Gap, word: str, uses: Uses, links: list[tuple[int, int]]) -> str | None:
    """The short sentence in which the word is most as it would be in the target's place, if any is near."""
    linked = next(filter(len, (uses[uses.linked(relation, [other])] for relation, other in links)), uses[:0])
    slots = short_sentences(store, linked, EXAMPLES // 2)
    slots += short_sentences(store, uses, EXAMPLES - len(slots))
    swap = gap.encoders.swap
    here = swap.vectors(gap.slot, [gap.form(word)])[0, -1]
    # In one form throughout, so that only the sense differs.
    nearness = {slot: float(swap.vectors(slot, [gap.form(word)])[0, -1] @ here) for slot in slots}
    near = [slot for slot in slots if nearness[slot] >= SAME_SENSE]
    best = max(near, key=lambda slot: nearness[slot] - len("".join(slot)) / LONG_EXAMPLE, default=None)
    return "".join(best) if best else None
