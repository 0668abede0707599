"""The thresholds of a build. What the user gives is remembered; the rest suits the corpus's size."""

import math
from typing import Any

from ctxdb.db.state import SPACES
from ctxdb.errors import UsageError

PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "paper": {
        "min_count": 3,
        "min_pmi": 0,
        "similarity_min_count": 5,
        "similarity_min_pmi": 2,
        "neighbours": 0,
    },
}
# Below so many tokens: min_count, similarity_min_count, similarity_min_pmi.
BY_SIZE = (
    (100_000, 1, 1, 0.0),
    (2_000_000, 1, 1, 2.0),
    (30_000_000, 1, 2, 1.0),
    (400_000_000, 1, 3, 2.0),
    (math.inf, 3, 5, 2.0),
)
NEIGHBOURS = 5000
_LEAST = {"min_count": 1, "similarity_min_count": 1, "neighbours": 0, "similarity_min_pmi": 0}


def remembered(
    before: dict[str, Any], preset: str | None, spaces: list[str], given: dict[str, Any]
) -> dict[str, Any]:
    """The user's choices once these are added. A preset replaces earlier thresholds."""
    if preset is not None and preset not in PRESETS:
        raise UsageError(f"There is no preset {preset!r}; choose {' or '.join(PRESETS)}.")
    if unknown := set(spaces) - set(SPACES):
        raise UsageError(f"There is no space {unknown.pop()!r}; choose from {', '.join(SPACES)}.")
    given = {name: value for name, value in given.items() if value is not None}
    for name, value in given.items():
        if not (_LEAST.get(name, -1e9) <= value < 2**31):
            raise UsageError(
                f"{name} cannot be {value}; the least is {_LEAST.get(name, 'any finite number')}."
            )
    if preset is not None:
        before = {name: value for name, value in before.items() if name not in PRESETS["paper"]} | PRESETS[
            preset
        ]
    wanted = {"syntax", *before.get("spaces", ()), *spaces}
    return {**before, **given, "spaces": [space for space in SPACES if space in wanted]}


def effective(chosen: dict[str, Any], tokens: int) -> dict[str, Any]:
    _, min_count, similarity_count, similarity_pmi = next(row for row in BY_SIZE if tokens < row[0])
    settings = {
        "min_count": min_count,
        "min_pmi": 0.0,
        "similarity_min_count": similarity_count,
        "similarity_min_pmi": similarity_pmi,
        "neighbours": NEIGHBOURS,
        "distinct_sentences": False,
        "wordnet": True,
        "spaces": ["syntax"],
        **chosen,
    }
    # Similarity is computed from the basic vectors, so its cut is at least theirs.
    for name in ("min_count", "min_pmi"):
        settings[f"similarity_{name}"] = max(settings[name], settings[f"similarity_{name}"])
    return settings
