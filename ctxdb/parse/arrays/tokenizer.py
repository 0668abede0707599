"""spaCy's tokenizer rules, applied to one whitespace-free chunk in time linear in its length."""

import re
from functools import cached_property
from typing import Any

from ctxdb.parse.assemble import LONGEST_CHUNK, cut_chunk

Token = tuple[str, str]  # the form, and its norm where a special case gives one

_LONGEST_SUFFIX = 8  # apart from a run of full stops

# A word or number with everyday punctuation: most new chunks, and they need none of the slow patterns.
_EVERYDAY = re.compile(r'([("“]?)([A-Za-z]+[a-z]{2}|[0-9]{2,})([.,;:!?)"”]?)').fullmatch


class Tokenizer:
    def __init__(self, rules: dict[str, Any]) -> None:
        self._patterns = rules["patterns"]
        self._specials = {text: [(f, n) for f, n in tokens] for text, tokens in rules["specials"].items()}
        self._split_specials: dict[str, list[list[str]]] = {}
        for forms in rules["split_specials"]:
            self._split_specials.setdefault(forms[0], []).append(forms)

    # Their classes of letters make the patterns slow to compile, and many a sentence needs none.
    @cached_property
    def _prefix(self) -> re.Pattern[str]:
        return re.compile(self._patterns["prefix_search"])

    @cached_property
    def _suffix(self) -> re.Pattern[str]:
        return re.compile(self._patterns["suffix_search"])

    @cached_property
    def _infix(self) -> re.Pattern[str]:
        return re.compile(self._patterns["infix_finditer"])

    @cached_property
    def _url(self) -> re.Pattern[str]:
        return re.compile(self._patterns["url_match"])

    def split(self, chunk: str) -> list[Token]:
        if chunk in self._specials:
            return self._specials[chunk]
        if len(chunk) > LONGEST_CHUNK:
            return [token for part in cut_chunk(chunk) for token in self.split(part)]
        if chunk.isalpha() and chunk.isascii():
            return [(chunk, "")]
        if everyday := _EVERYDAY(chunk):
            before, word, after = everyday.groups()
            if word not in self._specials and word + after not in self._specials:
                return [(form, "") for form in (before, word, after) if form]
        return self._rejoin(self._strip_affixes(chunk))

    def _strip_affixes(self, rest: str) -> list[Token]:
        before: list[Token] = []
        after: list[Token] = []
        while rest and rest not in self._specials and not (rest.isalpha() and rest.isascii()):
            found = self._prefix.match(rest)
            prefix = found.group() if found else ""
            tail = rest[len(prefix) :]
            suffix = ""
            if not (prefix and tail in self._specials):
                found = self._suffix.search(tail, max(0, len(tail.rstrip(".")) - _LONGEST_SUFFIX))
                suffix = found.group() if found else ""
            if suffix and rest[: -len(suffix)] in self._specials:
                prefix = ""
            if not prefix and not suffix:
                break
            rest = rest[len(prefix) : len(rest) - len(suffix)]
            if prefix:
                before.append((prefix, ""))
            if suffix:
                after.append((suffix, ""))
        return before + self._split_infixes(rest) + after[::-1]

    def _split_infixes(self, rest: str) -> list[Token]:
        if rest in self._specials:
            return self._specials[rest]
        forms, start = [], 0
        if not (rest.isalnum() and rest.isascii()) and not ("." in rest and self._url.match(rest)):
            for infix in self._infix.finditer(rest):
                if infix.start():
                    forms += [rest[start : infix.start()], infix.group()]
                    start = infix.end()
        return [(form, "") for form in (*forms, rest[start:]) if form]

    def _rejoin(self, tokens: list[Token]) -> list[Token]:
        """Restore special cases that the affixes took apart: the longest first, then the leftmost."""
        forms = [form for form, _ in tokens]
        spans = [
            (-len(special), start)
            for start, form in enumerate(forms)
            for special in self._split_specials.get(form, ())
            if forms[start : start + len(special)] == special
        ]
        seen: set[int] = set()
        chosen = []
        for minus_length, start in sorted(spans):
            end = start - minus_length
            if start not in seen and end - 1 not in seen:
                chosen.append((start, end))
            seen.update(range(start, end))
        for start, end in sorted(chosen, reverse=True):
            tokens[start:end] = self._specials["".join(forms[start:end])]
        return tokens
