"""The gold sets: who made them, on what terms, and where their files are."""

import tomllib
from functools import cache
from importlib import resources
from pathlib import Path
from typing import NamedTuple


class GoldSet(NamedTuple):
    """One entry of catalogue.toml."""

    name: str
    """Also the name of its folder."""
    title: str
    makers: str
    terms: str
    repository: str
    commit: str
    path: str
    """The folder in the repository."""
    files: dict[str, str]
    """The SHA-256 of each file that ctxdb reads, by its path in the set's folder."""
    published_as: dict[str, str]
    """The repository's name for a file, where it differs."""

    @property
    def published(self) -> str:
        """The page where the files can be seen."""
        return f"https://github.com/{self.repository}/tree/{self.commit}/{self.path}"

    def is_present(self, data: Path) -> bool:
        """Whether the data folder has all of its files."""
        return all((data / self.name / file).is_file() for file in self.files)


@cache
def catalogue() -> dict[str, GoldSet]:
    """Every set, by name."""
    entries = tomllib.loads((resources.files("ctxdb.evaluate.gold") / "catalogue.toml").read_text("utf-8"))
    return {name: GoldSet(name, **{"published_as": {}, **entry}) for name, entry in entries.items()}
