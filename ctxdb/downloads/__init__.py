"""What ctxdb fetches on first use: PostgreSQL, the parser's model and NLTK's data."""

from collections.abc import Iterable

from ctxdb.downloads import corpora, models, postgresql
from ctxdb.downloads.cache import Download, cache_folder
from ctxdb.downloads.corpora import DEMO_CORPORA, nltk_corpus, wordnet
from ctxdb.downloads.models import spacy_model
from ctxdb.downloads.postgresql import postgres

__all__ = [
    "DEMO_CORPORA",
    "Download",
    "cache_folder",
    "nltk_corpus",
    "pending",
    "postgres",
    "spacy_model",
    "wordnet",
]


def pending(*, server: bool = False, model: str | None = None, nltk: Iterable[str] = ()) -> list[Download]:
    """Which of these would have to be downloaded. Does not use the network."""
    downloads = [
        postgresql.pending() if server else None,
        models.pending(model) if model else None,
        corpora.pending(nltk),
    ]
    return [download for download in downloads if download]
