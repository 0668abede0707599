"""The scores of `evaluate`."""

from collections import defaultdict

from ctxdb.cli.table import print_table, styled
from ctxdb.evaluate.task import Score
from ctxdb.rows import Rows

_POS_HEADINGS = {"all": "value", "v": "verbs", "n": "nouns", "a": "adjectives", "r": "adverbs"}
_ONLY_IN_FULL = {f"gold_in_top_{k}" for k in (2, 4, 5, 6, 7, 8, 9)}


def _figure(score: Score) -> str:
    places = 4 if score.metric.startswith("p_") else 3 if abs(score.value) <= 1 else 1
    text = f"{score.value:.{places}f}"
    if score.low is not None and score.high is not None:
        text += f" [{score.low:.{places}f}, {score.high:.{places}f}]"
    return text if score.published is None else f"{text} ({score.published:g})"


def print_scores(scores: Rows[Score]) -> None:
    """A table for each task, with the parts of speech side by side."""
    for task in dict.fromkeys(score.task for score in scores):
        lines: dict[tuple[str, str, str], dict[str, Score]] = defaultdict(dict)
        for score in scores:
            if score.task == task and score.metric not in _ONLY_IN_FULL:
                lines[score.metric, score.split, score.method][score.pos] = score
        letters = list(dict.fromkeys(pos for line in lines.values() for pos in line))
        metrics, splits = (list(dict.fromkeys(key[place] for key in lines)) for place in (0, 1))
        rows = []
        for key in sorted(lines, key=lambda key: (metrics.index(key[0]), splits.index(key[1]))):
            first = next(iter(lines[key].values()))
            figures = [_figure(lines[key][pos]) if pos in lines[key] else "" for pos in letters]
            rows.append([*key, *figures, first.instances, first.note])
        print(styled(task, bold=True, underline=True))
        print_table(
            ["metric", "split", "method", *(_POS_HEADINGS.get(p, p) for p in letters), "instances", "note"],
            rows,
        )
        print()
    if scores:
        print(
            "(published figure), [95% interval].",
            f"{max(s.tokens for s in scores):,} tokens; seed {scores[0].seed};",
        )
        print(scores[0].settings)
