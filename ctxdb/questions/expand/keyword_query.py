"""A keyword query read by the corpus's triples, since a parser makes little of "card charge declined".

A link between two terms is a reading of each and a relation. Its evidence is

    n(w, r, w') · p(spelling | w) · p(spelling' | w') · fit of the order

which estimates how often the corpus has these very spellings so linked. Links are taken strongest first,
against what the two spellings' frequencies would give, while they agree on the readings and form a tree.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import NamedTuple

from ctxdb.core.parsing import language_in
from ctxdb.core.words import Known, spelling_of
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.parse.words import CONTENT

MAX_WORDS = 100
REACH = 4  # terms so far apart may be linked
RARE_READING = 0.01  # of a spelling's uses: mostly the tagger's mistakes
_WORD = re.compile(r"\w[\w\u0300-\u036f]*(?:['’]\w+)*")
_LINKS = re.compile(r"subj|obj|mod|compound|advmod|pp_.*")
# For two neighbours that the corpus never links: their parts of speech, the relation, and which is the head.
_USUAL = {
    "an": ("mod", 1),
    "nn": ("compound", 1),
    "pn": ("compound", 1),
    "vn": ("obj", 0),
    "ra": ("advmod", 1),
}


@dataclass(frozen=True)
class TermWord(Known):
    uses: int  # in the term's spelling


@dataclass
class Term:
    text: str
    start: int
    readings: list[TermWord]  # likeliest first; once it is linked, only one
    context: list[str] = field(default_factory=list)  # RELATION:WORD/POS

    @property
    def pos(self) -> str:
        """Empty for an unknown word."""
        return self.readings[0].pos if self.readings else ""

    @property
    def key(self) -> str:
        return f"{self.readings[0].word}/{self.pos}"

    @property
    def meaningful(self) -> bool:
        return self.pos in (*CONTENT, "p")


class Link(NamedTuple):
    strength: float
    head: int
    dependent: int
    readings: tuple[TermWord, TermWord]
    names: tuple[str, str]  # the relation from the head, and from the dependent


def read_query(store: Store, text: str) -> list[Term]:
    """Each word of the query, with its likeliest reading and the words that it is linked to."""
    terms = _terms(store, text)
    trees = list(range(len(terms)))
    governed: set[int] = set()
    seen = sorted(_seen_links(store, terms), key=lambda link: -link.strength)
    for links in (seen, _usual_links(terms)):
        for _, head, dependent, readings, names in links:
            ends = terms[head], terms[dependent]
            agree = all(reading in term.readings for term, reading in zip(ends, readings, strict=True))
            if not agree or trees[head] == trees[dependent] or dependent in governed:
                continue
            if links is not seen and all(term.context for term in ends):
                continue
            trees = [trees[head] if tree == trees[dependent] else tree for tree in trees]
            governed.add(dependent)
            for term, reading, name, other in zip(ends, readings, names, readings[::-1], strict=True):
                term.readings = [reading]
                term.context.append(f"{name}:{other.word}/{other.pos}")
    return terms


def _terms(store: Store, text: str) -> list[Term]:
    found = [match for match, _ in zip(_WORD.finditer(text), range(MAX_WORDS + 1), strict=False)]
    if len(found) > MAX_WORDS:
        raise UsageError(
            f"The query has more than {MAX_WORDS} words. For prose, use `ctxdb query --sentence`."
        )
    terms: list[Term] = []
    for match in found:
        last = terms[-1] if terms and match[0].lower() in language_in(store).grammar.particles else None
        both = text[last.start : match.end()] if last else ""
        if last and (verbs := [each for each in _readings(store, both, last) if each.pos == "v"]):
            terms[-1] = Term(both, last.start, verbs)
        else:
            terms.append(Term(match[0], match.start(), _readings(store, match[0])))
    return terms


def _readings(store: Store, typed: str, verb: Term | None = None) -> list[TermWord]:
    """With `verb`, of that term and the particle after it."""
    if verb:
        lemma = next((each.word for each in verb.readings if each.pos == "v"), "")
        typed = f"{lemma} {typed[len(verb.text) :].strip()}" if lemma else ""
    found = store.rows(TermWord, "queries/expansion.readings", spelling=spelling_of(typed))
    total = sum(each.uses for each in found)
    return [each for each in found if each.uses >= RARE_READING * total][:4]


def _seen_links(store: Store, terms: list[Term]) -> Iterator[Link]:
    places = [place for place, term in enumerate(terms) if term.meaningful]
    wanted: dict[tuple[int, int], list[list[tuple[int, TermWord]]]] = {}
    for pair in combinations(places, 2):
        if pair[1] - pair[0] <= REACH:
            for readings in product(*(terms[place].readings for place in pair)):
                ends = sorted(zip(pair, readings, strict=True), key=lambda end: end[1].count)
                wanted.setdefault((ends[0][1].id, ends[1][1].id), []).append(ends)
    words, others = [word for word, _ in wanted], [other for _, other in wanted]
    for word, other, *names, from_head, count in store.run(
        "queries/expansion.links", words=words, others=others
    ):
        step = 1 if from_head else -1
        relation, inverse = names[::step]
        for ends in wanted[word, other] if _LINKS.fullmatch(relation) else ():
            (head, upper), (dependent, lower) = ends[::step]
            strength = count * _fit(relation, head, dependent, terms)
            for place, reading in ends:
                spelled = sum(each.uses + 1 for each in terms[place].readings)
                strength *= min(1, (reading.uses + 1) / reading.count) / spelled**0.5
            if strength:
                yield Link(strength, head, dependent, (upper, lower), (relation, inverse))


def _fit(relation: str, head: int, dependent: int, terms: list[Term]) -> float:
    """How well the order of two terms, and what stands between them, suits a relation."""
    low, high = sorted((head, dependent))
    between = terms[low + 1 : high]
    nearness = 0.3 ** sum(term.meaningful for term in between)
    small = {spelling_of(term.text) for term in between if not term.meaningful}
    if relation.startswith("pp_"):
        return nearness * (10 if relation[3:] in small else 0.3 if head < dependent else 0.1)
    if relation in ("mod", "compound"):
        return nearness * (1 if dependent < head and not small else 0.1 * (relation == "mod"))
    if relation == "obj" and head < dependent and terms[head].text.lower().endswith("ed"):
        return nearness * 0.1  # a query is seldom in the past tense: "used car"
    usual = {"subj": dependent < head, "obj": head < dependent}.get(relation, True)
    return nearness * (1 if usual else 0.5 if relation == "obj" else 0.1)  # "charge declined" is a passive


def _usual_links(terms: list[Term]) -> Iterator[Link]:
    """Lazily, since the readings may change on the way."""
    for place in range(len(terms) - 1):
        pair = terms[place : place + 2]
        if usual := _USUAL.get("".join(term.pos for term in pair)):
            relation, head = usual
            readings = pair[head].readings[0], pair[1 - head].readings[0]
            yield Link(0, place + head, place + 1 - head, readings, (relation, f"{relation}_of"))
