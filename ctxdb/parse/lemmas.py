"""Mending what the parser says of a word: deciding on each lexeme, and putting that into sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctxdb.language import Language
from ctxdb.parse.names import FAINT, SLIP, Place, Reach, Spelling, is_name, kinds_of, places_of, reach_of
from ctxdb.parse.parsed import Ints, Lexeme
from ctxdb.parse.words import MAX_WORD, fold, pos_letter

Counts = NDArray[np.int64]
Corrections = Mapping[tuple[str, str], str]  # the user's lemma for a (form, pos)

_CHECKED = {"NOUN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r"}
_UNINFLECTED = frozenset(("NN", "VB", "VBP", "JJ", "RB"))
_PLURAL = ("NNS", "NNPS")


class Mend(NamedTuple):
    lemma: str
    pos: str  # a Universal Dependencies tag
    noun: str | None = None  # what a name is in the places that `reach` covers
    reach: int = Reach.NOWHERE


@dataclass
class Background:
    """What is known of the corpus beyond the lexemes at hand."""

    attested: Counter[tuple[str, str]] = field(default_factory=Counter)  # see `Language.checked_lemma`
    nouns: dict[str, str] = field(default_factory=dict)  # the lemma of a noun's form
    lower: Counter[str] = field(default_factory=Counter)  # a noun's uses in lower case


def count_uses(kinds: NDArray[np.uint8], lengths: Ints, lexeme_ids: Ints) -> Counts:
    """How often each lexeme stands in each `Place`."""
    cells = lexeme_ids.astype(np.int64) * len(Place) + places_of(kinds[lexeme_ids], lengths)
    return np.bincount(cells, minlength=len(kinds) * len(Place)).reshape(-1, len(Place))


def decide(
    language: Language, lexemes: Sequence[Lexeme], uses: Counts, background: Background | None = None
) -> dict[int, Mend]:
    """The mends of those of the parser's lexemes that need one, by their index. `background` is added to."""
    if not language.mends:
        return {}
    known, totals = background or Background(), uses.sum(axis=1).tolist()
    words = {i: fold(x.form) for i, x in enumerate(lexemes) if x.pos in _CHECKED and len(x.form) <= MAX_WORD}
    plural: Counter[str] = Counter()
    for index, form in words.items():
        _, _, pos, tag, _ = lexemes[index]
        if tag in _UNINFLECTED:
            known.attested[form, _CHECKED[pos]] += totals[index]
        if pos == "NOUN":
            plural[form] += SLIP * totals[index] if tag in _PLURAL else -totals[index]

    mends = {}
    for index, form in words.items():
        written, guess, pos, tag, _ = lexemes[index]
        guess = fold(guess) or form
        if pos != "NOUN":
            lemma = language.checked_lemma(form, guess, _CHECKED[pos], tag, known.attested)
        else:  # one lemma for a form, whichever number the parser gave it here
            lemma = known.nouns[form] = _noun(language, form, plural[form] > 0, known)
            known.lower[lemma] += totals[index] if written.islower() else 0
        if lemma != guess:
            mends[index] = Mend(lemma, pos)
    negations = dict(language.grammar.negations)
    mends |= _decide_names(language, lexemes, uses, known)
    return mends | {i: Mend(negations[x.form], "PART") for i, x in enumerate(lexemes) if x.form in negations}


def _noun(language: Language, form: str, plural: bool, known: Background) -> str:
    tag = "NNS" if plural else "NN"
    return known.nouns.get(form) or language.checked_lemma(form, form, "n", tag, known.attested)


def _decide_names(
    language: Language, lexemes: Sequence[Lexeme], uses: Counts, known: Background
) -> dict[int, Mend]:
    names, nouns = defaultdict(list), defaultdict(list)
    for index, (written, _, pos, _, _) in enumerate(lexemes):
        if pos == "NOUN":
            nouns[written].append(index)
        elif pos == "PROPN" and 1 < len(written.rstrip(".")) <= MAX_WORD:  # a letter is an initial
            names[written].append(index)
    mends: dict[int, Mend] = {}
    for written, named in names.items():
        form, plurals = fold(written), [index for index in named if lexemes[index].tag in _PLURAL]
        if not (plurals or form in known.nouns or written.islower() or language.knows(form, "n")):
            continue  # as for most names, and quickly
        guessed, as_name = nouns.get(written, []), uses[named].sum(axis=0).tolist()
        as_noun, as_adjective = (known.attested.get((form, pos), 0) for pos in "na")
        if as_adjective > as_noun and language.knows(form, "a"):
            if written.islower():  # "the national debt"
                mends |= dict.fromkeys(named, Mend(form, "ADJ"))
            continue
        plural = bool(plurals) and 2 * uses[plurals].sum() > sum(as_name)
        noun = _noun(language, form, plural, known)
        plural &= noun != form
        listed = language.knows(noun, "n")
        if plural and (noun, "a") in known.attested:  # "Americans" often go bare, "the Philippines" never
            listed |= FAINT * (as_name[Place.OPENING] + as_name[Place.BARE]) > sum(as_name)
        if not (listed or guessed or known.lower.get(noun)):
            continue
        spelling = Spelling(as_name, uses[guessed].sum(axis=0).tolist(), known.lower[noun], listed, plural)
        reach = reach_of(written, spelling)
        if reach == Reach.EVERYWHERE:
            mends |= dict.fromkeys(named, Mend(noun, "NOUN"))
        elif reach:
            mends |= {index: Mend(lexemes[index].lemma, "PROPN", noun, reach) for index in named}
        elif is_name(written, spelling):
            mends |= dict.fromkeys(guessed, Mend(written, "PROPN"))
    return mends


def corrected(
    lexemes: Iterable[tuple[int, Lexeme]], mends: Mapping[int, Mend], corrections: Corrections
) -> dict[int, Mend]:
    """The mends, with the user's corrections of these lexemes above them."""
    found, forms = dict(mends), {form for form, _ in corrections}
    for index, lexeme in lexemes if forms else ():
        if (form := fold(lexeme.form)) in forms:
            before = mends.get(index) or Mend(lexeme.lemma, lexeme.pos)
            after = before._replace(
                lemma=corrections.get((form, pos_letter(before.pos, lexeme.tag)), before.lemma),
                noun=before.noun and corrections.get((form, "n"), before.noun),
            )
            if after != before:
                found[index] = after
    return found


def mended(
    lexemes: Sequence[Lexeme],
    mends: Sequence[Mend | None],
    labels: Sequence[str],
    lengths: Ints,
    lexeme_ids: Ints,
    label_ids: Ints,
    given: NDArray[np.bool_] | None = None,
) -> tuple[list[Lexeme], Ints]:
    """Sentences' lexemes and lexeme ids with the mends in place. `given` marks those that came parsed."""
    found = [
        lexeme._replace(lemma=mend.lemma, pos=mend.pos) if mend else lexeme
        for lexeme, mend in zip(lexemes, mends, strict=True)
    ]
    reach = np.array([mend.reach if mend else 0 for mend in mends], np.uint8)
    nouns = places_of(kinds_of(lexemes)[lexeme_ids], lengths) < reach[lexeme_ids]
    adjectives = _hyphenated(lexemes, labels, lexeme_ids, label_ids)
    if given is not None:
        adjectives &= np.repeat(~given, lengths)
    result = lexeme_ids.copy()
    for tokens, pos in ((nouns, "NOUN"), (adjectives, "ADJ")):
        indexes, which = np.unique(lexeme_ids[tokens], return_inverse=True)
        result[tokens] = len(found) + which
        for index in indexes.tolist():
            mend = mends[index]
            found.append(lexemes[index]._replace(lemma=(mend and mend.noun) or lexemes[index].form, pos=pos))
    return found, result


def _hyphenated(
    lexemes: Sequence[Lexeme], labels: Sequence[str], lexeme_ids: Ints, label_ids: Ints
) -> NDArray[np.bool_]:
    """The verbs that are part of an adjective: "a sold-out show", "peace-loving nations"."""

    def tagged(*tags: str) -> NDArray[np.bool_]:
        return np.array([lexeme.tag in tags for lexeme in lexemes], bool)[lexeme_ids]

    def labelled(*names: str) -> NDArray[np.bool_]:
        return np.array([label in names for label in labels], bool)[label_ids]

    hyphen, modifies = tagged("HYPH"), labelled("amod", "acomp", "compound", "nmod")
    participle = tagged("VBN", "VBD", "VBG") & modifies
    opens = participle | tagged("VBN") | (tagged("VB", "VBP") & modifies)  # but not "he picked-up the phone"
    found = np.zeros(len(lexeme_ids), bool)
    found[1:] = hyphen[:-1] & participle[1:]
    found[:-2] |= opens[:-2] & hyphen[1:-1] & labelled("prt")[2:]
    return found
