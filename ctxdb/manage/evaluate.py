"""Scoring a corpus on gold data. The tasks are in `ctxdb.evaluate`, which is loaded on demand."""

from os import PathLike
from pathlib import Path
from typing import Annotated

from ctxdb.db.store import Store
from ctxdb.evaluate.task import Score, Setup
from ctxdb.parameters import About, Seed, Texts, command, listed
from ctxdb.rows import Rows

File = str | PathLike[str]


@command(
    "evaluate",
    "evaluate ls07 --fetch --method none --method strict --method similarity",
    "evaluate ls07 --learning-curve --plot ls07.png",
    panel="Research and exchange",
)
def evaluate(
    store: Store,
    /,
    tasks: Annotated[
        Texts,
        About(
            "ls07, coinco, phrases, wsd-coarse, wsd, senses, similarity, compositionality, wic, thesaurus. "
            "Default: all whose files are there.",
            "TASK",
        ),
    ] = (),
    *,
    data: Annotated[File | None, About("The gold data (or CTXDB_DATA).", "DIR")] = None,
    fetch: Annotated[bool, About("Download the gold data first.")] = False,
    method: Annotated[Texts, About("Only these methods.", "NAME")] = (),
    split: Annotated[Texts, About("Only these parts, such as test.", "NAME")] = (),
    learning_curve: Annotated[bool, About("GAP on samples of the sentences.")] = False,
    plot: Annotated[File | None, About("Draw the curves of ls07 and coinco.", "FILE")] = None,
    predictions: Annotated[File | None, About("Write each instance's ranking.", "FILE")] = None,
    score: Annotated[File | None, About("Score another model's predictions.", "FILE")] = None,
    seed: Seed = 0,
) -> Rows[Score]:
    """Score the corpus's answers on gold data, beside the published figures."""
    from ctxdb.evaluate.runner import data_folder, run_tasks

    written, scored, picture = (Path(file) if file else None for file in (predictions, score, plot))
    setup = Setup(data_folder(data), seed, tuple(listed(method)), tuple(listed(split)), written, scored)
    return run_tasks(store, listed(tasks), setup, fetch=fetch, learning_curve=learning_curve, picture=picture)
