"""Alternatives for the words of a search query."""

from dataclasses import dataclass
from typing import Annotated

from ctxdb.core.headword import Headword
from ctxdb.core.target import Target
from ctxdb.core.words import spelling_of
from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.lexicon.kinship import closeness, keeps_compound, opposed
from ctxdb.notes import collect_notes, note
from ctxdb.parameters import About, command
from ctxdb.parse.words import CONTENT
from ctxdb.questions.expand.keyword_query import REACH, Term, read_query
from ctxdb.questions.query.counted import paraphrases_of
from ctxdb.rows import Rows

MIN_WEIGHT = 0.2
UNSEEN = 0.6  # a factor where the corpus never has the alternative in such a context
SPARE = 20  # paraphrases asked for beyond `top`, since some are refused


@dataclass(frozen=True)
class Alternative:
    word: str  # as the query has it
    start: int  # its character offset there
    pos: str
    alternative: str  # a lemma
    weight: float  # from 0 to 1, where the word itself has 1
    context: list[str]  # how the query was read


@command('expand "card charge declined"', 'expand "charge phone battery" --top 5 --format json')
@question
def expand(
    store: Store,
    /,
    text: Annotated[str, About("A keyword query, in quotes.", "TEXT")],
    *,
    top: Annotated[int, About("Most alternatives for a word.", "N", least=1)] = 3,
    min_weight: Annotated[
        float, About("Lower it for more alternatives, and worse.", "X", least=0, most=1)
    ] = MIN_WEIGHT,
) -> Rows[Alternative]:
    """Weighted alternatives for each word of a search query; none where the corpus is unsure.

    The other words are each word's context. A name and a function word have no rows. No alternative is
    an antonym, or breaks a compound such as "hot dog".
    """
    terms, rows = read_query(store, text), Rows(Alternative)
    if not terms:
        raise UsageError(f'The query {text[:40]!r} has no words. Give some, such as "card charge declined".')
    for place, term in enumerate(terms):
        if term.pos in CONTENT:
            rows += [row for row in _alternatives(store, terms, place, top) if row.weight >= min_weight][:top]
    if unknown := [term.text[:40] for term in terms if not term.readings]:
        note(f"Corpus {store.name!r} does not have {', '.join(map(repr, unknown))}.")
    if not rows:
        note("No alternative is sure enough; --min-weight lets in more.")
    return rows


def _closeness(terms: list[Term], place: int, alternative: str) -> float:
    """Within a compound, the compound decides."""
    kept = []
    for first in range(max(place - 1, 0), min(place + 1, len(terms) - 1)):
        left, right = terms[first], terms[first + 1]
        if left.pos != "v" and right.pos == "n":
            words = spelling_of(left.text), right.readings[0].word
            kept.append(
                keeps_compound(words, (alternative, words[1]) if first == place else (words[0], alternative))
            )
    if any(each is not None for each in kept):
        return float(False not in kept)
    return closeness(terms[place].readings[0].word, alternative, terms[place].pos)


def _alternatives(store: Store, terms: list[Term], place: int, top: int) -> list[Alternative]:
    term, word = terms[place], terms[place].readings[0]
    nearby = [
        f"{other - place:+}:{each.key}"
        for other, each in enumerate(terms)
        if each.readings and 0 < abs(other - place) <= REACH
    ]
    with collect_notes():  # they speak of options that `expand` does not have
        found = paraphrases_of(store, Target(Headword.of(word), [*term.context, *nearby]), top=top + SPARE)
    present = {spelling_of(each.text) for each in terms} | {
        each.readings[0].word for each in terms if each.readings
    }
    weights = {
        row.word: row.score * _closeness(terms, place, row.word) * (1 if row.uses else UNSEEN)
        for row in found
        if row.word not in present and not opposed(word.word, row.word, word.pos)
    }
    best = sorted(filter(weights.get, weights), key=weights.__getitem__, reverse=True)
    return [Alternative(term.text, term.start, word.pos, each, weights[each], term.context) for each in best]
