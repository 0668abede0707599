"""The words that start with what has been typed so far."""

from typing import Annotated

from ctxdb.core.headword import is_own_headword
from ctxdb.core.words import Known, spelling_of
from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.parameters import About, Top, command
from ctxdb.rows import Rows


@command("complete char")
@question
def complete(
    store: Store, /, prefix: Annotated[str, About("A word's first letters.", "PREFIX")], *, top: Top = 10
) -> Rows[Known]:
    """The commonest words that start with some letters."""
    found = store.rows(Known, "queries/words.complete", prefix=spelling_of(prefix), top=min(top, 2**31))
    return Rows(Known, (word for word in found if is_own_headword(store, word)))
