"""From a lemma to its forms and back: by the lexicon, and by rules of spelling for words that it lacks."""

import re

from ctxdb.language.english import lexicon
from ctxdb.language.english.lexicon import INFLECTED_TAGS, Paradigm

_POS_OF_TAG = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
_DEGREES = {"JJR": "more", "RBR": "more", "JJS": "most", "RBS": "most"}
# What follows a noun phrase's head: "point of view", "mother-in-law", "passer-by".
_AFTER_HEAD = frozenset(("of", "in", "at", "on", "for", "to", "by", "with", "from", "de"))
# A verb with one of these inflects as it does without: "outran", "rethought".
_PREFIX = re.compile(r"(?:re|un|mis|out|over|under|up|pre|co|de|dis|fore|inter)(?=.{3})")
_SHORT_SYLLABLE = re.compile(r"(?:qu|[^aeiou])[aeiou][bdgklmnprtvz]$")  # its consonant may double
# Each ending with what may stand for it in the lemma. A learned plural is no rule: "quota", "chili".
_ENDINGS = {
    "n": (("ies", "y"), ("s", ""), ("es", ""), ("ses", "sis"), ("men", "man")),
    "v": (
        ("ies", "y"),
        ("ied", "y"),
        ("s", ""),
        ("es", ""),
        ("ed", ""),
        ("ed", "e"),
        ("ing", ""),
        ("ing", "e"),
    ),
    "a": (("ier", "y"), ("iest", "y"), ("er", ""), ("er", "e"), ("est", ""), ("est", "e")),
    "r": (),
}


def inflect(lemma: str, tag: str) -> str:
    pos = _POS_OF_TAG.get(tag[:2])
    if pos is None:
        return lemma
    before, head, after = _split(lemma, pos)
    found = _paradigm(head.lower(), pos).get(tag.replace("NNPS", "NNS"))
    if tag in _DEGREES and (not found or head != lemma):
        return f"{_DEGREES[tag]} {lemma}"
    return before + _cased_like(head, found[0]) + after if found else lemma


def forms(lemma: str, pos: str) -> set[str]:
    if pos not in INFLECTED_TAGS:
        return {lemma}
    before, head, after = _split(lemma, pos)
    return {lemma} | {before + form + after for found in _paradigm(head, pos).values() for form in found}


def lemmas(form: str) -> list[tuple[str, str]]:
    if listed := lexicon.readings(form):
        return listed
    found = []
    for pos in INFLECTED_TAGS:
        before, head, after = _split(form, pos)
        if listed := lexicon.readings(head):
            found += [(before + lemma + after, pos) for lemma, its_pos in listed if its_pos == pos]
        else:
            found += [(before + lemma + after, pos) for lemma in [*stems(head, pos), head]]
    return found or [(form, pos) for pos in INFLECTED_TAGS]


def stems(form: str, pos: str) -> list[str]:
    """The lemmas that would inflect to this form, be they words or not."""
    found = [form.removesuffix(ending) + stem for ending, stem in _ENDINGS[pos] if form.endswith(ending)]
    found += [stem[:-1] for stem in found if stem[-2:] == stem[-1:] * 2]
    if pos == "v" and (prefix := _PREFIX.match(form)):
        found += [prefix[0] + lemma for lemma, _ in lexicon.readings(form[prefix.end() :])]
    return [
        stem for stem in dict.fromkeys(found) if len(stem) > 1 and stem != form and form in forms(stem, pos)
    ]


def _split(phrase: str, pos: str) -> tuple[str, str, str]:
    """What stands before the head, the head, and what follows it."""
    parts = re.split(r"([ -])", phrase)
    if pos == "v":  # the first word, and of that the last part: "double-check on"
        head = parts.index(" ") - 1 if " " in parts else len(parts) - 1
        if head and parts[head] in _AFTER_HEAD | {"up", "out", "off", "down"}:  # "log-in"
            head -= 2
    else:
        # A last preposition after a verb is part of the noun: "check-ins".
        ends = [i for i in range(2, len(parts) - 1, 2) if parts[i] in _AFTER_HEAD and pos == "n"]
        head = ends[0] - 2 if ends else len(parts) - 1
    return "".join(parts[:head]), parts[head], "".join(parts[head + 1 :])


def _paradigm(word: str, pos: str) -> Paradigm:
    listed = lexicon.paradigm(word, pos)
    if listed is not None:
        # A mass noun has a plural too, for kinds of it: "sediments".
        is_mass = pos == "n" and not word.endswith("s") and listed.get("NNS", (word,)) == (word,)
        return {"NNS": (*listed.get("NNS", ()), *_plurals(word))} if is_mass else listed
    if not word[-1:].isalnum():
        return {}
    if pos == "n":
        return {"NNS": _plurals(word)}
    if pos == "v":
        prefix = _PREFIX.match(word)
        if prefix and (listed := lexicon.paradigm(word[prefix.end() :], pos)):
            return {tag: tuple(prefix[0] + form for form in found) for tag, found in listed.items()}
        past = _suffixed(word, "ed")
        return {"VBD": past, "VBN": past, "VBG": _suffixed(word, "ing"), "VBZ": _with_s(word)}
    if pos == "a" and _syllables(word.removesuffix("y")) == 1:
        return {"JJR": _suffixed(word, "er"), "JJS": _suffixed(word, "est")}
    return {}


def _plurals(noun: str) -> tuple[str, ...]:
    if noun.endswith("sis"):
        return (noun[:-2] + "es",)
    return (noun[:-2] + "en", noun + "s") if noun.endswith("man") else _with_s(noun)


def _with_s(word: str) -> tuple[str, ...]:
    if re.search(r"[^aeiou]y$", word):
        return (word[:-1] + "ies",)
    if word.endswith(("s", "x", "z", "sh")):
        return (word + "es",)
    if word.endswith("ch"):
        return (word + "es", word + "s")  # "patriarchs"
    return (word + "s", word + "es") if word.endswith("o") else (word + "s",)


def _suffixed(word: str, suffix: str) -> tuple[str, ...]:
    """With -ed, -ing, -er or -est."""
    if suffix == "ing" and word.endswith(("ee", "oe", "ye")):
        return (word + suffix,)
    if word.endswith("e"):
        return (word[:-1] + suffix,)
    if suffix != "ing" and re.search(r"[^aeiou]y$", word):
        return (word[:-1] + "i" + suffix,)
    if _SHORT_SYLLABLE.search(word):  # in a longer word it hangs on the stress, which spelling does not show
        doubled = word + word[-1] + suffix
        return (doubled,) if _syllables(word) == 1 else (word + suffix, doubled)
    return (word + suffix,)


def _syllables(word: str) -> int:
    return len(re.findall(r"[aeiouy]+", word.removesuffix("e")))


def _cased_like(lemma: str, form: str) -> str:
    """With the lemma's capitals, as far as the two agree: "CDs", "Frenchmen"."""
    kept = (old if old.lower() == new else new for old, new in zip(lemma, form, strict=False))
    return "".join(kept) + form[len(lemma) :]
