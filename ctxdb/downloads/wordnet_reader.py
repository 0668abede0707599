"""NLTK's WordNet reader, without the multilingual data that it would otherwise load."""

import warnings
from pathlib import Path

import nltk.data
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from ctxdb.errors import DownloadError


class EnglishWordNet(WordNetCorpusReader):  # type: ignore[misc]
    """WordNet alone."""

    def map_wn(self, version: str = "wordnet") -> None:
        """Skip the mapping between versions, which only other languages need and which takes seconds."""


def open_wordnet(folder: Path) -> EnglishWordNet:
    """Read the WordNet 3.0 in `corpora/wordnet` of an NLTK data folder."""
    # NLTK reads only below the folders on its path.
    if (root := str(folder.parent.parent)) not in nltk.data.path:
        nltk.data.path.append(root)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        reader = EnglishWordNet(str(folder), None)
    if (version := reader.get_version()) != "3.0":
        raise DownloadError(
            f"{folder} holds WordNet {version}, and ctxdb needs 3.0. It was probably copied from NLTK's data "
            "path: take that copy off the path (NLTK_DATA), delete this folder and try again."
        )
    return reader
