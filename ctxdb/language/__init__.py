"""All that is particular to a language. A new one is a subclass of `Language`, and a line in `_LANGUAGES`."""

from ctxdb.language.base import Language
from ctxdb.language.english import English

__all__ = ["ENGLISH", "Language", "language_of"]

ENGLISH = English()
_LANGUAGES: dict[str, Language] = {language.code: language for language in (ENGLISH,)}


def language_of(code: str) -> Language:
    """By its ISO 639-1 code. One that has no module is neutral: its words are taken as they come."""
    return _LANGUAGES.get(code) or Language(code)
