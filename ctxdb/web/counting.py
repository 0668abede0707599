"""The pages that count. Each row leads to the lines that it counts."""

from typing import Any

from ctxdb.db.state import asking
from ctxdb.questions.collocates import Collocate
from ctxdb.questions.frequency import Frequency, counted_by
from ctxdb.questions.trend import Period
from ctxdb.web.rendering import Page, Visit

SEARCH = ("pos", "cql", "exact", "sense")
Link = dict[str, Any]  # the parameters of a concordance


def _same_search(visit: Visit) -> Link:
    return {"where": visit.all("where"), **{name: visit[name] for name in ("word", *SEARCH)}}


def frequency(visit: Visit) -> None:
    passed = ("word", *SEARCH, "by", "ngram", "min_count", "top")
    counted, same = visit.ask("frequency", *passed, where=visit.all("where")), _same_search(visit)
    visit.shown["counted"] = counted
    if counted.error:
        return
    length = counted.arguments.get("ngram", 1)
    with asking(visit.store):
        by, of_tokens = counted_by(visit.store, visit["by"], bool(visit["word"]), length)

    def lines_of(row: Frequency) -> Link | None:
        if row.pattern:
            return same | {"word": row.pattern, "cql": "true"}
        if not visit["word"] or length > 1:
            return None
        condition = f"{by}={row.item}"
        return same | ({"having": condition} if of_tokens else {"where": [*same["where"], condition]})

    visit.shown["lines_of"] = lines_of


def trend(visit: Visit) -> None:
    def lines_of(row: Period) -> Link:
        within = [*visit.all("where"), f"{row.over}>={row.period}", f"{row.over}<{row.end}"]
        return _same_search(visit) | {"word": row.item, "where": within}

    if words := visit.all("word"):
        periods = visit.ask("trend", *SEARCH, "over", "step", "top", word=words, where=visit.all("where"))
        visit.shown.update(periods=periods, lines_of=lines_of)


def collocates(visit: Visit) -> None:
    def lines_of(row: Collocate) -> Link:
        return _same_search(visit) | {"near": f"{row.word}/{row.pos}", "window": visit["window"]}

    if visit["word"]:
        passed = ("word", *SEARCH, "window", "measure", "collocate_pos", "min_count", "top")
        visit.shown.update(near=visit.ask("collocates", *passed, where=visit.all("where")), lines_of=lines_of)


def fields(visit: Visit) -> None:
    visit.shown["listed"] = visit.ask("fields", "field", "top", where=visit.all("where"))


PAGES = tuple(Page(f"/{fill.__name__}", fill, slow=True) for fill in (frequency, trend, collocates, fields))
