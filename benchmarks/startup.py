"""One whole `ctxdb query` command beside importing its libraries, and `neural` beside `blend`, in turns."""

import sys
from collections.abc import Iterator
from itertools import cycle, islice
from statistics import median

from benchmarks.plan import Plan
from benchmarks.processes import CTXDB, timed
from benchmarks.results import Result
from benchmarks.sample import Case, draw

PEER = "import psycopg, typer, numpy"


def run(plan: Plan) -> Iterator[Result]:
    with plan.connect() as corpus:
        bands = draw(corpus, plan.repeats // 3 + 1, plan.seed)
    cases = (case for row in zip(*bands.values(), strict=False) for case in row)
    ours, theirs = [], []
    for case in islice(cycle(cases), plan.repeats + 1):
        asked = ("query", case.word, "--pos", case.pos, "--context", case.context, "--method", "blend")
        ours.append(timed(*CTXDB, *asked, "--corpus", corpus.name))
        theirs.append(timed(sys.executable, "-c", PEER))
    result = Result("ctxdb query --method blend", peak_mb=max(each.megabytes for each in ours))
    result = result.timed([each.seconds for each in ours[1:]])  # the first fills the caches of files
    yield result.beside(PEER, 1000 * median(each.seconds for each in theirs[1:])).wanting("ratio", "<=", 2)
    yield from _with_encoders(corpus.name, [case for band in bands.values() for case in band][: plan.repeats])


def _with_encoders(corpus: str, cases: list[Case]) -> Iterator[Result]:
    def ask(case: Case, method: str) -> tuple[float, float]:
        asked = (case.word, "--pos", case.pos, "--sentence", case.sentence, "--at", str(case.at))
        done = timed(*CTXDB, "query", *asked, "--method", method, "--corpus", corpus)
        return done.seconds, done.megabytes

    ask(cases[0], "neural")  # which may have to fetch them
    neural, blend = zip(*((ask(case, "neural"), ask(case, "blend")) for case in cases), strict=True)
    result = Result("ctxdb query --sentence", peak_mb=max(megabytes for _, megabytes in neural))
    result = result.timed([seconds for seconds, _ in neural])
    yield result.beside("--method blend", 1000 * median(seconds for seconds, _ in blend))
