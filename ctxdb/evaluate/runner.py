"""Choosing the tasks, and recording what lies behind each score."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ctxdb.corpus import Corpus
from ctxdb.db.state import asking
from ctxdb.db.store import Store
from ctxdb.downloads import cache_folder
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.evaluate import (
    compositionality,
    curve,
    phrases,
    plot,
    senses,
    similarity,
    substitution,
    thesaurus,
    wsd,
)
from ctxdb.evaluate.fetch import fetch as fetch_sets
from ctxdb.evaluate.gold import catalogue
from ctxdb.evaluate.task import Score, Setup
from ctxdb.notes import note
from ctxdb.rows import Rows

# Each task's function, and its gold sets, of which it needs at least one.
TASKS: dict[str, tuple[Callable[[Corpus, Setup], Iterator[Score]], tuple[str, ...]]] = {
    "ls07": (partial(substitution.run, "ls07"), ("ls07",)),
    "coinco": (partial(substitution.run, "coinco"), ("coinco",)),
    "phrases": (phrases.run, ("ml2010",)),
    "wsd-coarse": (wsd.run_coarse, ("semeval2007-task7",)),
    "wsd": (wsd.run_fine, ("raganato",)),
    "senses": (senses.run, ("semeval2013-wsi",)),
    "similarity": (similarity.run_words, ("simlex999", "men")),
    "compositionality": (compositionality.run, ("reddy2011",)),
    "wic": (similarity.run_uses, ("wic",)),
    "thesaurus": (thesaurus.run, ()),
}


def data_folder(data: str | os.PathLike[str] | None) -> Path:
    return Path(data or os.environ.get("CTXDB_DATA") or cache_folder() / "gold").expanduser()


def run_tasks(
    store: Store,
    tasks: Sequence[str],
    setup: Setup,
    *,
    fetch: bool,
    learning_curve: bool,
    picture: Path | None,
) -> Rows[Score]:
    corpus = Corpus(store)
    if unknown := [task for task in tasks if task not in TASKS]:
        raise UsageError(f"There is no task {unknown[0]!r}; choose from {', '.join(TASKS)}.")
    if fetch and (sets := [name for task in tasks or TASKS for name in TASKS[task][1]]):
        fetch_sets(sets, setup.data)
        if not corpus.store.corpora():
            note(f"The gold data is in {setup.data}. There is no corpus to evaluate yet.")
            return Rows(Score)
    tasks = _available(list(dict.fromkeys(tasks)), setup.data)
    ranked = [task for task in tasks if task in substitution.READERS]
    if not ranked and (learning_curve or picture or setup.predictions or setup.score):
        raise UsageError(
            "--learning-curve, --plot, --predictions and --score go with the tasks ls07 and coinco."
        )
    _check_files(setup, picture)
    with asking(corpus.store) as built:
        settings = " ".join(f"{name}={_setting(value)}" for name, value in sorted(built.settings.items()))
    with Corpus(corpus.store.clone()) as named:
        scores = [score for task in tasks for score in TASKS[task][0](named, setup)]
        if learning_curve:
            scores += curve.run(ranked, named, setup)
    if not scores and (setup.methods or setup.splits):
        raise UsageError(
            "These tasks have no such --method or --split; run them without to see which they have."
        )
    if picture:
        plot.draw(scores, picture)
    recorded = (
        replace(s, seed=setup.seed, tokens=s.tokens or built.tokens, settings=settings) for s in scores
    )
    return Rows(Score, recorded)


def _setting(value: object) -> str:
    return ",".join(value) if isinstance(value, list) else str(value).lower()


def _available(tasks: list[str], data: Path) -> list[str]:
    missing = {
        task: " and ".join(catalogue()[name].published for name in sets)
        for task, (_, sets) in TASKS.items()
        if sets and task in (tasks or TASKS) and not any(catalogue()[name].is_present(data) for name in sets)
    }
    if missing:
        places = "".join(f"\n  {task}: {place}" for task, place in missing.items())
        message = (
            f"{data} has no gold files for these tasks; give --data, or --fetch to download them.{places}"
        )
        if tasks:
            raise NotFoundError(message)
        note(message)
    return [task for task in tasks or TASKS if task not in missing]


def _check_files(setup: Setup, picture: Path | None) -> None:
    """Before minutes of work, not after."""
    if setup.score and not setup.score.is_file():
        raise NotFoundError(f"--score: there is no file {setup.score}.")
    if setup.score and setup.predictions and setup.score.resolve() == setup.predictions.resolve():
        raise UsageError("--predictions would overwrite the file given to --score; choose another name.")
    if picture:
        plot.check_format(picture)
        picture.open("ab").close()
    if setup.predictions:
        setup.predictions.write_bytes(b"")
