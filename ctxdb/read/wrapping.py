"""Which line breaks only wrap a paragraph, and which end an item."""

import re
from itertools import pairwise

from ctxdb.language.english.lexicon import english_words

_CLOSERS = "\"'”’)]»*_"
_STOPS = (".", "!", "?", "…", ":", "。")
_STOP_INSIDE = re.compile(r"[a-z][.!?] +[A-Z]")
_BULLET = re.compile(r"(?:[-*•◦▪‣·]|\(?\d{1,3}[.)])\s")
_UNFINISHED = re.compile(r"(?:[,;]|\b(?:the|an?|of|and|or|to|with|by|from|its|their|Mrs?\.|Ms\.|Dr\.))$")
# Words that end a wrapped line often and a text seldom.
_DANGLING = re.compile(
    r"(?:[,;]|\w-|\b(?:the|an?|of|and|or|but|nor|to|in|on|at|as|by|for|from|into|with|than|that|which|whose|"
    r"if|because|its|his|their|our|my|your|I|he|she|we|they|is|are|was|were|be|been|has|have|had|will|would|"
    r"The|Mrs?\.|Ms\.|Dr\.))$"
)
# Words that have a capital only where a sentence begins.
_OPENER = re.compile(
    r"(?:The|This|That|These|There|It|My|Our|Your|We|You|He|She|They|Who|What|Why|How|When|If|Is|Just|Not|So|"
    r"But|Very|[A-Z][a-z]{3,}ly)\b(?! [A-Z])"
)
_BROKEN_WORD = re.compile(r"([^\W\d_]+)-$")
_WORD = re.compile(r"[^\W\d_]+")
_TAIL = 40  # characters of a line's end that the patterns look at
_WIDEST = 250  # nobody wraps text wider than this
_MANY = 20  # lines; among so many texts, one that ends in "to" or a comma is still a text
_FULL = 0.8  # of the widest line: lines of a proportional font differ this much in characters


def unwrap(block: str) -> list[str]:
    """The paragraphs of some lines that have no blank line between them."""
    lines = [line for line in map(str.strip, block.split("\n")) if line]
    pairs = list(pairwise(lines))
    width = sorted(map(len, lines))[len(lines) * 9 // 10]  # one long URL does not set the width
    full = [len(line) + 1 + len(after.split(None, 1)[0]) > _FULL * width for line, after in pairs]
    stopped = list(map(is_stopped, lines))
    apart = _wrapping_odds(lines, full, stopped) < 0
    sentence_per_line = 3 * sum(stopped[:-1]) > 2 * len(pairs)
    prose = stopped[-1] or 10 * sum(stopped) >= len(lines) or _STOP_INSIDE.search(block) is not None
    even = 2 * sum(full) > len(pairs) if prose else all(full) and width >= 50
    # Wrapped prose runs on in lower case somewhere; items that all open with a capital are a list.
    runs_on = any(after[0].islower() for _, after in pairs) or (stopped[-1] and all(full))
    wrapped = even and runs_on and width <= _WIDEST and not sentence_per_line

    found = [[lines[0]]]
    for index, (line, after) in enumerate(pairs):
        unfinished = _UNFINISHED.search(line[-_TAIL:]) is not None
        if _breaks_word(line, after):
            joins = True
        elif is_item(after):
            joins = wrapped and full[index] and not (stopped[index] or is_item(found[-1][0]))
        elif apart:
            joins = unfinished and after[0].islower() and len(lines) < _MANY
        else:
            continues = after[0].islower() and not stopped[index] and (stopped[-1] or wrapped)
            joins = unfinished or continues or (wrapped and full[index])
        if joins:
            found[-1].append(after)
        else:
            found.append([after])
    return list(map(joined, found))


def joined(lines: list[str]) -> str:
    """The lines of one paragraph as one."""
    ends = (
        line[:-1] + _hyphen(line, after) if _breaks_word(line, after) else line + " "
        for line, after in pairwise(lines)
    )
    return "".join(ends) + lines[-1]


def is_stopped(line: str) -> bool:
    return line.rstrip(_CLOSERS).endswith(_STOPS)


def is_dangling(line: str) -> bool:
    return _DANGLING.search(line[-_TAIL:]) is not None


def is_item(line: str) -> bool:
    return _BULLET.match(line) is not None


def _breaks_word(line: str, after: str) -> bool:
    return line.endswith("-") and line[-2:-1].isalnum() and after[0].isalnum()


def _wrapping_odds(lines: list[str], full: list[bool], stopped: list[bool]) -> float:
    """The log odds that the lines are wrapped prose rather than a text each.

    Each weight is about ln(P(sign | wrapped) / P(sign | a text each)). Four in ten wrapped lines end in a
    dangling word, for one, and two in a hundred texts.
    """
    capital = not lines[0][0].islower()
    odds = (0.5 if capital else -1.5) + (1 if stopped[-1] else -1.5)
    for index, (line, after) in enumerate(pairwise(lines)):
        if is_item(after):
            continue
        odds += 0.3 if full[index] else -1
        if stopped[index]:
            odds -= 3 if after[0].islower() else 0.3
        elif is_dangling(line):
            odds += 3
        elif full[index] and _OPENER.match(after):
            odds -= 3
        else:
            odds += 0 if capital and after[0].islower() else -0.6
    return odds


def _hyphen(line: str, after: str) -> str:
    """What stands for the hyphen that ends `line`: col-lects, well-known, pre- and post-war."""
    left, right = _BROKEN_WORD.search(line[-_TAIL:]), _WORD.match(after)
    if not left or not right or (right[0][0].isupper() and not (left[1] + right[0]).isupper()):
        return "-"
    first, second, words = left[1].lower(), right[0].lower(), english_words()
    if first + second in words:
        return ""
    if second in ("and", "or") and after[len(second) :].startswith(" "):
        return "- "
    return "-" if first in words and second in words else ""
