"""From what a user types to a phrase of two words of the corpus, and the sentences that hold it."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.meaning.exemplars.uses import Sample
from ctxdb.meaning.recent import recent
from ctxdb.meaning.words import Known, check_choice, readings, spelling_of, unknown_word
from ctxdb.notes import note

# For each kind, the parts of speech of the first word, and the relation from the head.
KINDS = {"noun-noun": ("np", "compound"), "adjective-noun": ("a", "mod"), "verb-object": ("v", "obj")}
DETERMINERS = {"the", "a", "an", "my", "your", "his", "her", "its", "our", "their", "one's", "some", "this"}
UNLIKELY = 0.05  # the weight of a name typed without a capital, and of a verb in "housing estate"
VERB_WEIGHT = 0.25  # of a reading as verb and object
MOST_LOOKED_AT = 5000  # of the sentences that hold both words


@dataclass(frozen=True)
class TwoWords:
    first: Known
    second: Known
    kind: str
    # Every word that each spelling may stand for: a parser tags "swimming pool" in several ways.
    firsts: tuple[int, ...]
    seconds: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.first.word} {self.second.word}"


def find_phrase(store: Store, typed: str, kind: str | None = None) -> TwoWords:
    """The reading whose triples weigh most; if none has any, the one whose words best fit their slots."""
    if kind is not None:
        check_choice("kind", kind, list(KINDS))
    found, remark = _find(store, typed, kind)
    if remark:
        note(remark)
    return found


def _split(store: Store, typed: str) -> tuple[list[str], bool]:
    """The two words, and whether a determiner stood between them."""
    parts = typed.replace("_", " ").split()
    parts = parts[0].replace("-", " ").split() if len(parts) == 1 else parts
    if len(parts) > 2 and parts[0].lower() in {*DETERMINERS, "to"}:
        parts = parts[1:]
    between = len(parts) > 2 and spelling_of(parts[-2]) in DETERMINERS
    parts = [*parts[:-2], parts[-1]] if between else parts
    if len(parts) == 3 and readings(store, " ".join(parts[:2])):  # "give up hope"
        parts = [" ".join(parts[:2]), parts[2]]
    if len(parts) != 2:
        raise UsageError(
            f'{typed[:100]!r} is no phrase of two words, such as "house hunting", "large number" or '
            '"use the knowledge". Put it in quotes; for a single word, try `ctxdb similar`.'
        )
    parts[0] = parts[0].removesuffix("'s").removesuffix("’s") or parts[0]
    return parts, between


@recent(256)
def _find(store: Store, typed: str, kind: str | None) -> tuple[TwoWords, str]:
    parts, between = _split(store, typed)
    firsts, seconds = found = [readings(store, part) for part in parts]
    for part, words in zip(parts, found, strict=True):
        if not words:
            raise NotFoundError(unknown_word(store, part))
    spellings = tuple(word.id for word in firsts), tuple(word.id for word in seconds)
    options = [
        TwoWords(first, second, name, *spellings)
        for first, second, name in product(firsts, seconds, [kind] if kind else KINDS)
        if first.pos in KINDS[name][0] and second.pos in "np"
    ]
    options = [option for option in options if between and option.kind == "verb-object"] or options
    if not options:
        have = f"corpus {store.name!r} has {firsts[0]} and {seconds[0]}"
        if kind:
            raise NotFoundError(f"{typed!r} is no {kind} phrase: {have}. Try without --kind.")
        return TwoWords(
            firsts[0], seconds[0], "noun-noun", *spellings
        ), f"Taking {typed!r} as a compound: {have}."
    weighed = _weigh(store, options, parts)
    best = options[weighed.index(max(weighed))]
    rivals = (count for option, (count, _) in zip(options, weighed, strict=True) if option.kind != best.kind)
    if any(3 * count >= max(weighed)[0] for count in rivals):
        return best, f"Taking {typed!r} as {best.kind}; --kind chooses another reading."
    return best, ""


def _weigh(store: Store, options: list[TwoWords], parts: list[str]) -> list[tuple[float, float]]:
    ends = [(o.first, o.second) if o.kind == "verb-object" else (o.second, o.first) for o in options]
    evidence = store.run(
        "queries/phrases.evidence",
        heads=[head.id for head, _ in ends],
        relations=[KINDS[option.kind][1] for option in options],
        dependents=[dependent.id for _, dependent in ends],
    )
    weighed = []
    for option, (count, marginals) in zip(options, evidence, strict=True):
        words = zip((option.first, option.second), parts, strict=True)
        doubt = UNLIKELY ** sum(word.pos == "p" and part.islower() for word, part in words)
        verb = option.kind == "verb-object"
        weight = VERB_WEIGHT if verb else 1  # "support group" is seldom typed for "support the group"
        if verb and spelling_of(parts[0]) != option.first.word and parts[0].lower().endswith("ing"):
            doubt *= UNLIKELY
        weighed.append((weight * int(doubt * count), weight * doubt * marginals))
    return weighed


@recent(256)
def occurrences(store: Store, phrase: TwoWords) -> Sample:
    """The sentences that hold the phrase. For a very frequent one, a sample and an estimate of the total."""
    ids, together = store.binary(
        "queries/phrases.occurrences",
        firsts=list(phrase.firsts),
        seconds=list(phrase.seconds),
        relation=KINDS[phrase.kind][1],
        head_first=phrase.kind == "verb-object",
        most=MOST_LOOKED_AT,
    )[0]
    return Sample(np.array(ids, np.int64), round(len(ids) * max(1, together / MOST_LOOKED_AT)))
