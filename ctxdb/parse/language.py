"""A model's language, without loading the model where its name tells."""

import re

from ctxdb.parse.parser import load_parser


def language_of(model: str) -> str:
    named = re.fullmatch(r"([a-z]{2,3})_(?:core|dep)_\w+", model)
    return named[1] if named else load_parser(model).language
