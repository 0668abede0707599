"""Whether a document is plainly in another language than the parser's."""

import re
from functools import cache
from typing import Any

from ctxdb.language.english.lexicon import english_words
from ctxdb.read.document import Document

# Words that are common in English and in no other language.
_ENGLISH = frozenset(
    "the The and of that with this it It you are were have has had from which they They his she not but "  # noqa: SIM905
    "been its their there would what who".split()
)
_WORD = re.compile(r"[^\W\d_]+")
_WINDOW = 400  # characters, at each of three places
_LETTERS = 30  # fewer tell nothing for sure
_SURE = 0.9
_NO_EVIDENCE = ("zxx", "pcm")  # no language at all; Nigerian Pidgin, which informal English is taken for


def foreign_language(document: Document, language: str) -> str | None:
    """The name of the document's language if that is plainly not `language`, an ISO 639-1 code."""
    text = " ".join(document.paragraphs or (sentence.text for sentence in document.sentences))
    step = max(len(text) // 3, _WINDOW)
    windows = [text[start : start + _WINDOW] for start in range(0, min(len(text), 3 * step), step)]
    if language == "en" and any(len(_ENGLISH.intersection(window.split())) >= 2 for window in windows):
        return None
    # Names, addresses and code say nothing about the language around them.
    chunks = [chunk for chunk in " ".join(windows).split() if not re.search(r"[/\\@_=<>]|\w\.\w", chunk)]
    sample = " ".join(chunks)
    words = {word for word in _WORD.findall(sample) if not word[0].isupper()}
    if sum(map(len, words)) < _LETTERS or (len(words) < 6 and sample.isascii()):
        return None
    ranking = _identifier().rank(sample)
    code, probability = ranking[0]
    own = max((chance for name, chance in ranking if name == language), default=1)
    if own > 1e-4 or probability < _SURE or code in _NO_EVIDENCE:
        return None
    longer = [word for word in words if len(word) > 3]
    if language == "en" and 3 * sum(word in english_words() for word in longer) > 2 * len(longer):
        return None
    return _name(code)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@cache
def _name(code: str) -> str:
    from spacy.util import get_lang_class

    try:
        return re.sub(r"\B(?=[A-Z])", " ", get_lang_class(code).__name__)  # "AncientGreek"
    except ImportError:
        return f"the language with ISO 639 code {code!r}"
