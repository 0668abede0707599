"""Alphabetical order, the same under every locale: apples, Émile, fish, Zoe."""

import unicodedata

# Letters that Unicode does not take apart, filed as dictionaries file them.
_PLAIN = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "ł": "l", "ı": "i", "’": "'"})


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))


def sort_key(text: str) -> str:
    """Without case or accents, and punctuation first. The key of a text's start starts the text's key."""
    key = text.lower() if text.isascii() else without_accents(text.casefold()).translate(_PLAIN)
    return key if key[:1].isalnum() else f" {key}"
