"""How the table format shows a command's rows, where an aligned table will not do."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ctxdb.cli.layouts import counting, evaluate, lexicon, query, senses
from ctxdb.cli.table import print_rows
from ctxdb.rows import Rows

Layout = Callable[[Rows[Any]], None]

LAYOUTS: dict[str, Layout] = {
    "query": query.print_paraphrases,
    "sketch": lexicon.print_sketch,
    "examples": lexicon.print_examples,
    "keywords": lexicon.print_keywords,
    "frequency": counting.print_frequencies,
    "trend": counting.print_trend,
    "senses": senses.print_senses,
    "disambiguate": partial(print_rows, without=("start", "synset")),
    "evaluate": evaluate.print_scores,
}
