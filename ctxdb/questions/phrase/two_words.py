"""From what a user types to a phrase of two words of the corpus, and the sentences that hold it."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated, Literal

from ctxdb.core.headword import Headword, phrase_reading
from ctxdb.core.parsing import language_in
from ctxdb.core.part import Part
from ctxdb.core.recent import recent
from ctxdb.core.uses import Uses
from ctxdb.core.words import Known, spelling_of, unknown_word, words_spelled
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.notes import note
from ctxdb.parameters import About

TypedPair = Annotated[str, About("Two words in quotes, in any inflection.", "PHRASE")]
Kind = Annotated[
    Literal["noun-noun", "adjective-noun", "verb-object"] | None,
    About("How the words are linked; by default, as they mostly are in the corpus."),
]

# For each kind, the parts of speech of the first word, and the relation from the head.
KINDS = {"noun-noun": ("np", "compound"), "adjective-noun": ("a", "mod"), "verb-object": ("v", "obj")}
UNLIKELY = 0.05  # the weight of a name typed without a capital, and of a verb in "housing estate"
VERB_WEIGHT = 0.25  # of a reading as verb and object


@dataclass(frozen=True)
class TwoWords:
    first: Known
    second: Known
    kind: str
    # Every word that each spelling may stand for: a parser tags "swimming pool" in several ways.
    firsts: tuple[int, ...]
    seconds: tuple[int, ...]
    typed: str  # the two words
    part: Part | None = None  # where its exemplars come from

    def __str__(self) -> str:
        return f"{self.first.word} {self.second.word}"


def find_pair(store: Store, typed: str, kind: str | None = None, part: Part | None = None) -> TwoWords:
    """The reading whose triples weigh most; if none has any, the one whose words best fit their slots."""
    found, remark = _find(store, typed, kind)
    if remark:
        note(remark)
    return replace(found, part=part)


def _split(store: Store, typed: str) -> tuple[list[str], bool]:
    """The two words, and whether a determiner stood between them."""
    grammar, parts = language_in(store).grammar, typed.replace("_", " ").split()
    parts = parts[0].replace("-", " ").split() if len(parts) == 1 else parts
    if len(parts) > 2 and parts[0].lower() in {*grammar.determiners, grammar.infinitive}:
        parts = parts[1:]
    between = len(parts) > 2 and spelling_of(parts[-2]) in grammar.determiners
    parts = [*parts[:-2], parts[-1]] if between else parts
    if len(parts) == 3 and words_spelled(store, spelling_of(" ".join(parts[:2]))):  # "give up hope"
        parts = [" ".join(parts[:2]), parts[2]]
    if len(parts) != 2:
        raise UsageError(
            f'{typed[:100]!r} is no phrase of two words, such as "house hunting", "large number" or '
            '"use the knowledge". Put it in quotes; for a single word, try `ctxdb similar`.'
        )
    return parts, between


@recent(256)
def _find(store: Store, typed: str, kind: str | None) -> tuple[TwoWords, str]:
    parts, between = _split(store, typed)
    both, first = " ".join(parts), parts[0].replace("’", "'")
    parts[0] = first.removesuffix(language_in(store).grammar.genitive) or first
    firsts, seconds = found = [words_spelled(store, spelling_of(part)) for part in parts]
    for part, words in zip(parts, found, strict=True):
        if not words:
            raise NotFoundError(unknown_word(store, part))
    spellings = tuple(word.id for word in firsts), tuple(word.id for word in seconds), both
    options = [
        TwoWords(first, second, name, *spellings)
        for first, second, name in product(firsts, seconds, [kind] if kind else KINDS)
        if first.pos in KINDS[name][0] and second.pos in "np"
    ]
    options = [option for option in options if between and option.kind == "verb-object"] or options
    if not options:
        have = f"corpus {store.name!r} has {Headword.of(firsts[0])} and {Headword.of(seconds[0])}"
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
def occurrences(store: Store, phrase: TwoWords) -> Uses:
    """Its uses as a headword, and a verb's with that object wherever that stands."""
    found, firsts = phrase_reading(store, phrase.typed), Uses.of_word(store, phrase.first)
    uses = found.uses(store) if found else firsts[:0]
    if phrase.kind == "verb-object":
        uses = uses.joined([firsts[firsts.linked(firsts.relations.ids.get("obj", 0), phrase.seconds)]])
    return uses.within(phrase.part)
