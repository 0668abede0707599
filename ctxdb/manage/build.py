"""Building a corpus."""

from typing import Annotated, Literal

from ctxdb.db.store import Store
from ctxdb.manage.status import Status, status_of
from ctxdb.parameters import About, Texts, command, listed
from ctxdb.rows import Rows


@command("build", "build --space window", "build --preset paper", panel="Corpora")
def build(
    store: Store,
    /,
    *,
    space: Annotated[Texts, About("Build this space too.", "filtered|window")] = None,
    preset: Annotated[
        Literal["paper", "default"] | None, About("The published thresholds, or back to the defaults.")
    ] = None,
    min_count: Annotated[int | None, About("Least count of a weight.", "N")] = None,
    min_pmi: Annotated[float | None, About("Least PMI of a weight.", "X")] = None,
    similarity_min_count: Annotated[int | None, About("The same, for neighbours.", "N")] = None,
    similarity_min_pmi: Annotated[float | None, About("The same, for neighbours.", "X")] = None,
    neighbours: Annotated[int | None, About("Most neighbours of a word; 0 is all.", "N")] = None,
    distinct_sentences: Annotated[bool | None, About("Count a repeated sentence once.")] = None,
    wordnet: Annotated[bool | None, About("Let blend and similar use WordNet.")] = None,
    full: Annotated[bool, About("Make everything again from the stored parses.")] = False,
) -> Rows[Status]:
    """Bring the derived tables up to date. Thresholds are remembered with the corpus.

    Readers see the old build until the new one is whole.
    """
    from ctxdb.build.run import run_build

    given = {
        "min_count": min_count,
        "min_pmi": min_pmi,
        "similarity_min_count": similarity_min_count,
        "similarity_min_pmi": similarity_min_pmi,
        "neighbours": neighbours,
        "distinct_sentences": distinct_sentences,
        "wordnet": wordnet,
    }
    store.find()
    run_build(store, preset=preset, spaces=listed(space), full=full, given=given)
    return Rows(Status, [status_of(store)])
