"""Alternatives for the words of a search query."""

from dataclasses import dataclass

from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.meaning.keyword_query import REACH, Term, read_query
from ctxdb.meaning.kinship import opposed
from ctxdb.meaning.paraphrases import paraphrases_of
from ctxdb.meaning.target import Target
from ctxdb.meaning.words import check_top, spelling_of
from ctxdb.notes import collect_notes, note
from ctxdb.parse.words import CONTENT
from ctxdb.rows import Rows

MIN_WEIGHT = 0.15
SPARE = 10  # paraphrases asked for beyond `top`, since some are refused


@dataclass(frozen=True)
class Alternative:
    word: str  # as the query has it
    start: int  # its character offset there
    pos: str
    alternative: str  # a lemma
    weight: float  # from 0 to 1, where the word itself has 1
    context: list[str]  # how the query was read


@question
def expand(store: Store, /, text: str, *, top: int = 3, min_weight: float = MIN_WEIGHT) -> Rows[Alternative]:
    """Up to `top` alternatives for each word of a keyword query, in the query's order and then best first.

    The other words are each word's context. A name, a function word, and a word with no alternative
    that weighs `min_weight` have no rows. No alternative is an antonym.
    """
    check_top(top)
    if not 0 <= min_weight <= 1:
        raise UsageError(f"--min-weight must be from 0 to 1, not {min_weight}.")
    terms, rows = read_query(store, text), Rows(Alternative)
    if not terms:
        raise UsageError(f'The query {text[:40]!r} has no words. Give some, such as "card charge declined".')
    for place, term in enumerate(terms):
        if term.readings and term.readings[0].pos in CONTENT:
            rows += [row for row in _alternatives(store, terms, place, top) if row.weight >= min_weight][:top]
    if unknown := [term.text[:40] for term in terms if not term.readings]:
        note(f"Corpus {store.name!r} does not have {', '.join(map(repr, unknown))}.")
    if not rows:
        note("No alternative is sure enough; --min-weight lets in more.")
    return rows


def _alternatives(store: Store, terms: list[Term], place: int, top: int) -> list[Alternative]:
    term, word = terms[place], terms[place].readings[0]
    nearby = [
        f"{other - place:+}:{each.key}"
        for other, each in enumerate(terms)
        if each.readings and 0 < abs(other - place) <= REACH
    ]
    with collect_notes():  # they speak of options that `expand` does not have
        found = paraphrases_of(store, Target(word, [*term.context, *nearby]), top=top + SPARE)
    present = {spelling_of(each.text) for each in terms} | {
        each.readings[0].word for each in terms if each.readings
    }
    return [
        Alternative(term.text, term.start, word.pos, row.word, row.score, term.context)
        for row in found
        if row.word not in present and not opposed(word.word, row.word, word.pos)
    ]
