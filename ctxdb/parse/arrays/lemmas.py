"""spaCy's attribute ruler and rule lemmatizer. A set of rules is an integer with one bit for each."""

import re
from functools import cache
from typing import Any

import numpy as np

from ctxdb.parse.parsed import Ints, Lexeme


def _holds(condition: Any, value: str) -> bool:
    if not isinstance(condition, dict):
        return condition in (None, value)
    return (
        value in condition.get("IN", [value])
        and value not in condition.get("NOT_IN", [])
        and re.search(condition.get("REGEX", ""), value) is not None
    )


def _meeting(tokens: list[dict[str, Any]], attribute: str, value: str) -> int:
    return sum(1 << i for i, token in enumerate(tokens) if _holds(token.get(attribute), value))


def _is_base_form(pos: str, morphology: str) -> bool:
    features = set(morphology.split("|"))
    return (
        (pos == "NOUN" and "Number=Sing" in features)
        or (pos == "VERB" and {"VerbForm=Fin", "Tense=Pres"} <= features and "Number=" not in morphology)
        or not features.isdisjoint({"VerbForm=Inf", "VerbForm=None", "Degree=Pos"})
    )


class Lemmatizer:
    def __init__(self, rules: dict[str, Any]) -> None:
        self._tags = rules["tags"]
        self._tables: dict[str, Any] = {
            pos: (set(index), *rest) for pos, (index, *rest) in rules["lemmas"].items()
        }
        found = [
            (pattern, rule["index"] % len(pattern), rule["attrs"])
            for rule in rules["attributes"]
            for pattern in rule["patterns"]
            if not any(token.get("IS_SPACE") for token in pattern)
        ]
        self._attributes = [attributes for _, _, attributes in found]
        pairs = [(i, pattern[1 - own], own) for i, (pattern, own, _) in enumerate(found) if len(pattern) == 2]
        self._pair_rules = [i for i, _, _ in pairs]
        self._look_back = sum(own << bit for bit, (_, _, own) in enumerate(pairs))
        # The low bits are the conditions on a neighbour; those on the token itself follow.
        self.pairs = len(pairs)
        self._tokens = [token for _, token, _ in pairs] + [pattern[own] for pattern, own, _ in found]
        self._by_tag = [_meeting(self._tokens, "TAG", tag) for tag in self._tags]
        by_label = [_meeting(self._tokens, "DEP", label) for label in rules["labels"]]
        self._by_role = sorted(set(by_label))
        self.roles = np.array(
            [self._by_role.index(met) for met in by_label]
        )  # labels that no rule tells apart
        self._low = (1 << self.pairs) - 1
        self._tag_signals = np.array([met & self._low for met in self._by_tag])
        self._label_signals = np.array([met & self._low for met in by_label])

        words = [token["LOWER"] for token in self._tokens if "LOWER" in token]
        sets: list[Any] = [word if isinstance(word, dict) else {"IN": [word]} for word in words]
        self._named = {word for s in sets for word in s.get("IN", []) + s.get("NOT_IN", [])}
        self._matched = re.compile("|".join(s["REGEX"] for s in sets if "REGEX" in s) or "$^").search
        self._by_word = cache(lambda word: _meeting(self._tokens, "LOWER", word))
        self._outcome = cache(self._apply)

    def word_rules(self, lower: str) -> int:
        """The conditions that a word meets."""
        return self._by_word(lower if lower in self._named or self._matched(lower) else "")

    def contexts(self, signals: Ints, tags: Ints, labels: Ints, bounds: Ints) -> Ints:
        """For each token, the two-token rules that its neighbours allow, given their words' low bits."""
        met = signals & self._tag_signals[tags] & self._label_signals[labels]
        before, after = np.zeros((2, len(met) + 1), np.int32)
        before[1:], after[:-2] = met & self._look_back, met[1:] & ~self._look_back
        before[bounds] = after[bounds - 1] = 0
        return (before | after)[:-1]

    def _apply(self, met: int, context: int) -> tuple[str, str, bool]:
        barred = {rule for bit, rule in enumerate(self._pair_rules) if not context >> bit & 1}
        found = {"POS": "", "LEMMA": "", "MORPH": ""}
        for rule, attributes in enumerate(self._attributes):
            if met >> rule & 1 and rule not in barred:
                found |= attributes
        return found["POS"], found["LEMMA"], _is_base_form(found["POS"], found["MORPH"])

    def lexeme(self, form: str, word_rules: int, tag: int, role: int, context: int) -> Lexeme:
        met = word_rules & self._by_tag[tag] & self._by_role[role]
        pos, lemma, is_base = self._outcome(met >> self.pairs, context)
        if not lemma:
            if is_base or pos not in self._tables:
                lemma = form if pos == "PROPN" and not is_base else form.lower()
            else:
                lemma = self._uninflect(form, pos)
        return Lexeme(form, lemma, pos, self._tags[tag])

    def _uninflect(self, form: str, pos: str) -> str:
        index, exceptions, endings = self._tables[pos]
        word = form.lower()
        stems = [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
        stems = [stem for stem in stems if stem]
        likely = [stem for stem in stems if stem in index] + [stem for stem in stems if not stem.isalpha()]
        for exception in exceptions.get(word, ()):
            if exception not in likely:
                likely.insert(0, exception)
        return (likely or stems or [form])[0]
