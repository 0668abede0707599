"""The list of rows that every command returns."""

import dataclasses
import html
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

Row = TypeVar("Row")
NOTEBOOK_ROWS = 100


class Record(dict[str, Any]):
    """A row whose columns are known only when it arrives: `row.word` or `row["word"]`."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


def as_dict(row: Any) -> dict[str, Any]:
    return row if isinstance(row, dict) else dataclasses.asdict(row)


class Rows(list[Row]):
    """Rows, best first. A notebook shows them as a table, and `pandas.DataFrame(rows)` accepts them."""

    def __init__(self, kind: type[Row], rows: Iterable[Row] = (), *, columns: Sequence[str] = ()) -> None:
        super().__init__(rows)
        self.kind = kind
        self.columns = list(columns)
        if dataclasses.is_dataclass(kind):
            self.columns = [field.name for field in dataclasses.fields(kind)]

    def _repr_html_(self) -> str:
        def line(tag: str, values: Iterable[Any]) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(shown(v))}</{tag}>" for v in values) + "</tr>"

        body = "".join(line("td", as_dict(row).values()) for row in self[:NOTEBOOK_ROWS])
        more = f"<p>{len(self) - NOTEBOOK_ROWS:,} more rows</p>" if len(self) > NOTEBOOK_ROWS else ""
        # The class keeps a notebook from typesetting text between dollar signs.
        return f'<table class="tex2jax_ignore mathjax_ignore">{line("th", self.columns)}{body}</table>{more}'


def shown(value: Any) -> str:
    """A value as a reader wants to see it in a table."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.2g}" if 0 < abs(value) < 0.001 else f"{value:.{3 if abs(value) < 10 else 1}f}"
    if isinstance(value, dict):
        return ", ".join(f"{key} {shown(part)}" for key, part in value.items())
    if isinstance(value, list | tuple):
        parts = [shown(part) for part in value]
        return (" | " if any(len(part) > 40 for part in parts) else ", ").join(parts)
    return str(value)
