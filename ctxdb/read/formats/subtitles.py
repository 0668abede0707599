"""SubRip and WebVTT subtitles: the dialogue, in sentences that run on from cue to cue."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

import webvtt

from ctxdb.errors import InputError
from ctxdb.read.cleaning import one_line
from ctxdb.read.decoding import whole_text
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.metadata import header
from ctxdb.read.origin import Origin
from ctxdb.read.wrapping import is_stopped

_SETTING = re.compile(r"^([A-Za-z]+): *(.+)", re.MULTILINE)
# Sounds for those who cannot hear them: [music], (SIGHS), and a bracket that is all of its line.
_SOUND = re.compile(r"\[[^\[\]]*\]|\([^a-z()]*[A-Z]{4}[^a-z()]*\)|^[- ]*\([^()]*\) *$|[♪♫]", re.MULTILINE)
_TURN = re.compile(r"(?:[-–—](?!\d)|>>+) *(?:[A-Z][A-Z\d .'#-]{1,25}:(?!\S))?|[A-Z][A-Z\d .'#-]{1,25}:(?!\S)")
_DOTS = ("...", "…")
_PAUSE = 2000  # milliseconds of silence that end a sentence, where captions have no punctuation


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> list[Document | Problem]:
    text = whole_text(stream, options.encoding).replace("\0", "").strip()
    web = text.startswith("WEBVTT")
    try:
        cues = webvtt.from_buffer(io.StringIO(text), format="vtt" if web else "srt")
    except webvtt.WebVTTError as error:
        raise InputError(f"it is not SubRip or WebVTT ({error}). Give it the suffix of its format.") from None
    settings = _SETTING.findall(text.partition("\n\n")[0].partition("-->")[0]) if web else []
    metadata = header({name.lower(): value for name, value in settings})
    return origin.whole(_paragraphs(_lines(cues.captions)), metadata=metadata)


def _lines(cues: Iterable[Any]) -> Iterator[tuple[str, bool, bool]]:
    """Each line of speech, whether it opens a turn, and whether it follows a pause."""
    shown: list[str] = []
    end, voice = 0, None
    for cue in cues:
        lines = [line for line in map(one_line, _SOUND.sub("", cue.text).split("\n")) if line]
        silence = cue.start_in_milliseconds - end
        # Captions that roll up show the last line again, above the new one.
        said_twice = lines == shown and is_stopped("".join(lines))
        rolled = silence <= 0 and lines[:1] == shown[-1:] and not said_twice
        for place, line in enumerate(lines[rolled:]):
            turn = _TURN.match(line)
            if speech := line[turn.end() :].strip() if turn else line:
                yield speech, bool(turn) or (not place and cue.voice != voice), not place and silence > _PAUSE
        shown, end, voice = lines, cue.end_in_milliseconds, cue.voice


def _paragraphs(lines: Iterable[tuple[str, bool, bool]]) -> list[str]:
    found: list[list[str]] = []
    punctuated = False
    for line, turn, pause in lines:
        last = found[-1][-1] if found else ""
        resumed = line.lstrip(".… ")
        if not found or turn:
            found.append([line])
        elif last.endswith(_DOTS) and resumed and (resumed != line or line[0].islower()):
            found[-1][-1:] = [last.rstrip(".… "), resumed]  # the dots only say that the sentence goes on
        elif pause and not (punctuated and line[0].islower()):
            found.append([line])
        else:
            found[-1].append(line)
        punctuated = punctuated or is_stopped(line)
    return [" ".join(paragraph).strip() for paragraph in found]
