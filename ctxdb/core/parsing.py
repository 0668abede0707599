"""The language of a corpus, and its parser."""

from ctxdb.core.recent import recent
from ctxdb.db.state import built
from ctxdb.db.store import Store
from ctxdb.errors import CtxdbError
from ctxdb.language import ENGLISH, Language, language_of
from ctxdb.parse import language as models


@recent()
def language_in(store: Store) -> Language:
    if model := built(store).settings.get("model"):
        return language_of(models.language_of(model))
    return ENGLISH if store.value("queries/words.english") else language_of("")


def model_of(store: Store) -> str:
    """The parser of the corpus's own documents."""
    if model := built(store).settings.get("model") or language_in(store).model:
        return str(model)
    raise CtxdbError(
        f"Corpus {store.name!r} is not in English and came parsed, so there is no parser for it. "
        "Give the context as options (--obj WORD), or name a spaCy model with `ctxdb ingest --model NAME`."
    )
