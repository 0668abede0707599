"""WordNet 3.0, compiled once into a form that loads quickly."""

from functools import cache
from pathlib import Path

from ctxdb.downloads.cache import cache_folder, provide
from ctxdb.lexicon.wordnet import SENSE_LINKS, SYNSET_LINKS, Lexicon, Sense, Synset

__all__ = ["SENSE_LINKS", "SYNSET_LINKS", "Lexicon", "Sense", "Synset", "load"]

_FORMAT = 2  # raise it when what is compiled changes


@cache
def load() -> Lexicon:
    """WordNet, which is fetched and compiled on first use."""
    return Lexicon(provide(cache_folder() / "lexicon" / f"wordnet-3.0-{_FORMAT}", _compile, what="WordNet"))


def _compile(scratch: Path) -> Path:
    from ctxdb.lexicon.compiling import compile_wordnet

    return compile_wordnet(scratch / "wordnet")
