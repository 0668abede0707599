"""The parser's lemma, checked against the lexicon and then against the words that the corpus has."""

from ctxdb.language.base import Attested
from ctxdb.language.english import inflection, lexicon

_INFLECTED = frozenset(("NNS", "VBD", "VBN", "VBG", "VBZ", "JJR", "JJS", "RBR", "RBS"))
_PAST = ("VBD", "VBN")  # which the tagger confuses
_LEARNED_PLURALS = (("ae", "a"), ("i", "us"), ("a", "um"), ("a", "on"), ("mata", "ma"), ("ices", "ex"))
_CLITICS = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'ll": "will", "'d": "would"}
_SINGULAR_ENDINGS = ("ss", "us", "sis", "itis", "ics")


def checked_lemma(form: str, guess: str, pos: str, tag: str, attested: Attested) -> str:
    if pos == "v" and form in _CLITICS and not guess.isalpha():  # the parser misses those with ’
        return _CLITICS[form]
    if not form[-1].isalpha() or "'" in form or "." in form:
        return guess
    if pos in "ar" and guess == form:  # "interested", "more" and "later" are words of their own
        return form
    listed = [lemma for lemma, its_pos in lexicon.readings(form) if its_pos == pos]
    if not listed:
        return _unlisted(form, guess, pos, tag, attested)
    if pos == "n":
        return form if tag != "NNS" and form in listed and form.endswith("s") else listed[0]
    if tag not in _INFLECTED:
        return form if form in listed else listed[0]
    tags = _PAST if tag in _PAST else (tag,)
    fitting = [lemma for lemma in listed if any(form in _spellings(lemma, pos, each) for each in tags)]
    return max(fitting or listed, key=lambda lemma: attested.get((lemma, pos), 0) > 0)


def _spellings(lemma: str, pos: str, tag: str) -> tuple[str, ...]:
    return (lexicon.paradigm(lemma, pos) or {}).get(tag, ())


def _unlisted(form: str, guess: str, pos: str, tag: str, attested: Attested) -> str:
    if tag not in _INFLECTED and (pos != "n" or not form.endswith("s") or form.endswith(_SINGULAR_ENDINGS)):
        return guess
    stems = _stems(form, pos, tag)
    if tag not in _INFLECTED:
        # A plural that was taken for a singular has a singular that is commoner than that mistake.
        likelier = [stem for stem in stems if attested.get((stem, pos), 0) > attested.get((form, pos), 1)]
        return likelier[0] if likelier else guess
    if guess != form and lexicon.paradigm(guess, pos) is not None:  # "gon" of "gonna", "spake"
        return guess
    if seen := [stem for stem in stems if attested.get((stem, pos))]:
        return max(seen, key=lambda stem: attested[stem, pos])
    if not stems or (pos == "n" and form.endswith(_SINGULAR_ENDINGS)):
        return form
    spellings = lexicon.english_words()
    if known := [stem for stem in stems if stem in spellings]:
        return max(known, key=spellings.__getitem__)
    if form in spellings or form.endswith("is") or not form.endswith(("s", "ed", "ing")):  # "herpes", "ramen"
        return form
    if pos == "v" and form.startswith(("un", "non")) and tag != "VBZ":  # nobody can "unsurvey"
        return form
    return min(stems, key=lambda stem: (_is_misspelt(stem, pos), stem != guess))


def _stems(form: str, pos: str, tag: str) -> list[str]:
    learned = _LEARNED_PLURALS if tag == "NNS" else ()
    found = [form.removesuffix(ending) + stem for ending, stem in learned if form.endswith(ending)]
    return inflection.stems(form, pos) + [stem for stem in found if len(stem) >= len("alga")]


def _is_misspelt(stem: str, pos: str) -> bool:
    """Whether it ends as no English word would: "vlogge", "vlogg", "uglifie", "texte", "googl"."""
    bare = stem.removesuffix("e")
    if bare[-1:] * 2 == bare[-2:]:
        return bare != stem or bare[-1] not in "lsfz"
    if pos == "n":
        return stem.endswith(("xe", "she", "che"))
    closed = len(bare) > 1 and (bare[-2] not in "aeiou" or bare[-3:-1] in ("ee", "oo", "ea", "ai", "oa"))
    needs_e = bare.endswith(("c", "v", "u", "z", "s", "at", "dg")) or bare.endswith(
        ("bl", "dl", "gl", "kl", "pl", "tl")
    )
    return bare == stem if needs_e else bare != stem and (closed or bare[-1] in "iwxy")
