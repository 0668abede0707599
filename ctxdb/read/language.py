"""Whether a document is plainly in another language than the parser's."""

import re
from functools import cache
from typing import Any

from ctxdb.read.document import Document

_ENGLISH = frozenset(
    "the and of that with for this it you are were have has had from which they his she not but "
    "be been at by its their there would what who".split()
)
_WORD = re.compile(r"[^\W\d_]+")
_WINDOW = 400  # characters, at each of three places
_LETTERS = 60  # fewer tell nothing for sure


def foreign_language(document: Document, language: str) -> str | None:
    """The name of the document's language if that is plainly not `language`, an ISO 639-1 code."""
    text = " ".join(document.paragraphs or (sentence.text for sentence in document.sentences))
    step = max(len(text) // 3, _WINDOW)
    windows = [text[start : start + _WINDOW] for start in range(0, min(len(text), 3 * step), step)]
    if language == "en" and any(len(_ENGLISH.intersection(window.split())) >= 2 for window in windows):
        return None
    words = [word for word in _WORD.findall(" ".join(windows)) if not word[0].isupper()]
    if sum(map(len, words)) < _LETTERS:
        return None
    code, probability = _identifier().classify(" ".join(words))
    return code if code != language and probability > 0.999 else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
