"""A view is a declared command. Its panel, JSON, CSV, command line and SQL all come from that."""

import dataclasses
import io
import shlex
from collections.abc import Iterable, Mapping
from typing import Annotated, Any
from urllib.parse import urlencode

import psycopg
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from ctxdb.corpus import COMMANDS, Corpus
from ctxdb.db.files import statement
from ctxdb.errors import CtxdbError, UsageError
from ctxdb.notes import collect_notes
from ctxdb.output import write_delimited
from ctxdb.parameters import REQUIRED, Command, Parameter, listed
from ctxdb.rows import Rows, as_dict

MOST_ROWS = 10_000
LONGEST_TEXT = 10_000  # characters

Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
_TYPES: dict[Any, Any] = {
    str: Text,
    int: Annotated[int, Field(gt=-(2**31), lt=2**31)],
    float: Annotated[float, Field(allow_inf_nan=False)],
    bool: bool,
}


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid")

    corpus: str | None = Field(None, description="By default, the corpus that the explorer was started on.")


def _field(parameter: Parameter) -> tuple[Any, Any]:
    """The command itself checks its bounds; these are the explorer's own."""
    kind = parameter.plain_type if parameter.choices else _TYPES[parameter.kind]
    if parameter.repeated:
        return list[Text], Field([], description=parameter.about.help)
    default = ... if parameter.default is REQUIRED else parameter.default
    most = MOST_ROWS if parameter.name == "top" else None
    return kind | None if default is None else kind, Field(default, description=parameter.about.help, le=most)


def invalid(errors: Iterable[Mapping[str, Any]]) -> UsageError:
    said = (f"`{error['loc'][-1]}` in the address: {error['msg'].lower()}." for error in errors)
    return UsageError(" ".join(said))


def address(path: str, /, **parameters: Any) -> str:
    given = {name: value for name, value in parameters.items() if value not in (None, "", [])}
    return f"{path}?{urlencode(given, doseq=True, safe=':/', errors='replace')}" if given else path


class View:
    def __init__(self, command: Command) -> None:
        self.command, self.name = command, command.name
        self.positional = [name for name, each in command.parameters.items() if each.positional]
        fields: dict[str, Any] = {
            name: _field(each) for name, each in command.parameters.items() if not each.about.local
        }
        self.arguments = create_model(f"{self.name.title()}Arguments", __base__=Arguments, **fields)

    @property
    def is_command(self) -> bool:
        return self.name != "complete"

    def checked(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments that differ from the method's defaults. A form's blank field is not given."""
        try:
            found = self.arguments(**{key: value for key, value in given.items() if value not in (None, "")})
        except ValidationError as error:
            raise invalid(error.errors()) from None
        return found.model_dump(exclude_defaults=True, exclude={"corpus"})


VIEWS = {
    name: View(command)
    for name, command in COMMANDS.items()
    if (command.panel == "Ask" and name != "contextualize") or name == "status"  # a vector is no rows
}


@dataclasses.dataclass
class Panel:
    """A view with its arguments, and what came of asking it."""

    view: View
    corpus: str
    arguments: dict[str, Any] = dataclasses.field(default_factory=dict)
    rows: Rows[Any] = dataclasses.field(default_factory=lambda: Rows(object))
    notes: list[str] = dataclasses.field(default_factory=list)
    error: CtxdbError | None = None

    def address(self, suffix: str = "") -> str:
        return address(f"/api/{self.view.name}{suffix}", **self.arguments, corpus=self.corpus)

    @property
    def command(self) -> str:
        words = [word for name in self.view.positional for word in listed(self.arguments.get(name))]
        options = []
        for name, value in {**self.arguments, "corpus": self.corpus}.items():
            option = name.replace("_", "-")
            if isinstance(value, bool):
                options.append(f"--{option}" if value else f"--no-{option}")
            elif name not in self.view.positional:
                for each in value if isinstance(value, list) else [value]:
                    options += [f"--{option}", str(each)]
        like_options = any(word.startswith("-") for word in words)
        parts = [*options, "--", *words] if like_options else [*words, *options]
        return shlex.join(["ctxdb", self.view.name, *parts])

    @property
    def csv(self) -> str:
        # Without the byte order mark, Excel reads UTF-8 as the local code page.
        file = io.StringIO()
        write_delimited(file, self.rows.columns, (as_dict(row).values() for row in self.rows))
        return "\ufeff" + file.getvalue()


def ask(corpus: Corpus, name: str, /, **given: Any) -> Panel:
    panel = Panel(VIEWS[name], corpus.name)
    with collect_notes() as panel.notes:
        try:
            panel.arguments = panel.view.checked(given)
            panel.rows = getattr(corpus, name)(**panel.arguments)
        except CtxdbError as error:
            panel.error = error
    return panel


def sql_of(corpus: Corpus, name: str, /, **given: Any) -> str:
    """A script for psql. A new connection has nothing cached, so that no statement is missing."""
    with corpus.store.clone() as store:
        trace: list[str] = []
        store.trace = trace
        if error := ask(Corpus(store), name, **given).error:
            raise error
        entering = psycopg.ClientCursor(store.connection).mogrify(
            statement("store/session.enter"), {"corpus": corpus.name}
        )
    return (
        "\n\n".join(text.strip().removesuffix(";") + ";" for text in dict.fromkeys([entering, *trace])) + "\n"
    )
