"""One whole `ctxdb query` command beside importing its three libraries. The two take turns."""

import sys
from collections.abc import Iterator
from itertools import cycle, islice
from statistics import median

from benchmarks.plan import Plan
from benchmarks.processes import CTXDB, timed
from benchmarks.results import Result
from benchmarks.sample import draw

PEER = "import psycopg, typer, numpy"


def run(plan: Plan) -> Iterator[Result]:
    with plan.connect() as corpus:
        bands = draw(corpus, plan.repeats // 3 + 1, plan.seed)
    cases = (case for row in zip(*bands.values(), strict=False) for case in row)
    ours, theirs = [], []
    for case in islice(cycle(cases), plan.repeats + 1):
        asked = ("query", case.word, "--pos", case.pos, "--context", case.context)
        ours.append(timed(*CTXDB, *asked, "--corpus", corpus.name))
        theirs.append(timed(sys.executable, "-c", PEER))
    result = Result("ctxdb query", peak_mb=max(each.megabytes for each in ours))
    result = result.timed([each.seconds for each in ours[1:]])  # the first fills the caches of files
    yield result.beside(PEER, 1000 * median(each.seconds for each in theirs[1:])).wanting("ratio", "<=", 2)
