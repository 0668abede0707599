"""A command's parameters, declared once in its function's signature.

Python's checks, the command line, batches and the explorer all come from there:

    @command("sketch charge --top 5")
    def sketch(store, /, word: Word, *, top: Annotated[int, About("How many rows.", least=1)] = 10): ...

A parameter without `About` is for Python alone.
"""

import functools
import inspect
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin

from ctxdb.errors import UsageError

Function = TypeVar("Function", bound=Callable[..., Any])
Panel = Literal["Ask", "Corpora", "Research and exchange"]  # a question also takes a batch
REQUIRED: Any = inspect.Parameter.empty


@dataclass(frozen=True, repr=False)
class About:
    help: str
    metavar: str | None = None
    _: KW_ONLY
    least: float | None = None
    most: float | None = None
    panel: str | None = None  # of the command's help
    aliases: tuple[str, ...] = ()  # on the command line
    commas: bool = False  # outside Python, a list is one text with commas
    numbers: bool = False  # in Python, a number will do for the text
    local: bool = False  # not in the explorer, where an address must not name a file or ask for everything

    def __repr__(self) -> str:
        return repr(self.help)  # so that a signature reads well in `help`


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: type  # bool, int, float or str
    choices: tuple[str, ...]
    listed: bool  # it also takes several values
    default: Any
    positional: bool
    about: About

    @classmethod
    def of(cls, name: str, annotation: Any, default: Any, *, positional: bool) -> "Parameter":
        hint, about = get_args(annotation)
        members = list(_members(hint))
        choices = [value for each in members if get_origin(each) is Literal for value in get_args(each)]
        kind = next((kind for kind in (str, bool, int, float) if kind in members), str)
        listed = any(isinstance(origin, type) and origin is not str for origin in map(get_origin, members))
        return cls(name, kind, tuple(dict.fromkeys(choices)), listed, default, positional, about)

    @property
    def repeated(self) -> bool:
        return self.listed and not self.about.commas

    @property
    def plain_type(self) -> Any:
        """What is read from outside Python."""
        kind: Any = Literal[self.choices] if self.choices and not self.repeated else self.kind
        return list[kind] if self.repeated else kind

    @property
    def option(self) -> str:
        """How a message names it."""
        return f"The {self.name}" if self.positional else f"--{self.name.replace('_', '-')}"

    def check(self, value: Any) -> None:
        if self.listed and not self.choices:
            return
        for each in value if self.listed and not isinstance(value, str) else [value]:
            if fault := self._fault(each):
                raise UsageError(f"{self.option} cannot be {each!r:.100}; {fault}.")

    def _fault(self, value: Any) -> str | None:
        least, most = self.about.least, self.about.most
        if self.choices:
            return None if value in self.choices else f"choose from {', '.join(self.choices)}"
        if self.kind is str and not (self.about.numbers and isinstance(value, Real)):
            return None if isinstance(value, str) or hasattr(value, "__fspath__") else "give text"
        if self.kind is int and not isinstance(value, Integral):
            return "give a whole number"
        if self.kind is float and not (isinstance(value, Real) and math.isfinite(value)):
            return "give a number"
        if least is not None and value < least:
            return f"the least is {least:,}"
        return f"the most is {most:,}" if most is not None and value > most else None


def _members(hint: Any) -> Iterator[Any]:
    """The types in a union, and those in its sequences."""
    if get_origin(hint) in (Union, UnionType):
        for member in get_args(hint):
            yield from _members(member)
    elif hint is not NoneType and not hasattr(get_origin(hint), "__fspath__"):
        yield hint
        if get_origin(hint) is Sequence:
            yield from _members(get_args(hint)[0])


@dataclass(frozen=True)
class Command:
    function: Callable[..., Any]
    examples: tuple[str, ...]
    panel: Panel
    slow: bool  # the explorer keeps it from holding up the quick ones

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        found = []
        for each in self._signature.parameters.values():
            if each.kind is each.VAR_KEYWORD:  # Unpack[SomeTypedDict]
                hints = get_args(each.annotation)[0].__annotations__
                found += [Parameter.of(name, hint, None, positional=False) for name, hint in hints.items()]
            elif get_origin(each.annotation) is Annotated:
                positional = each.kind is each.POSITIONAL_OR_KEYWORD
                found.append(Parameter.of(each.name, each.annotation, each.default, positional=positional))
        return {parameter.name: parameter for parameter in found}

    @property
    def row_kinds(self) -> list[type]:
        """From a result of `Rows[Kind]`, or a union of such."""
        return [get_args(rows)[0] for rows in _members(self._signature.return_annotation)]

    def checked(self, arguments: Sequence[Any], options: dict[str, Any]) -> dict[str, Any]:
        """All by name. None is the same as leaving one out."""
        own = self._signature.parameters
        places = [name for name, each in own.items() if each.kind is each.POSITIONAL_OR_KEYWORD]
        if len(arguments) > len(places) or options.keys() & places[: len(arguments)]:
            raise TypeError(f"{self.name}() takes {', '.join(places) or 'nothing'} by place, and each once.")
        given = dict(zip(places, arguments, strict=False)) | options
        if unknown := given.keys() - self.parameters.keys() - own.keys():
            raise UsageError(f"There is no option {min(unknown)!r}; there are {', '.join(self.parameters)}.")
        given = {name: value for name, value in given.items() if value is not None}
        for name, parameter in self.parameters.items():
            if name in given:
                parameter.check(given[name])
            elif parameter.default is REQUIRED:
                raise UsageError(f"The {name} is missing, as in `ctxdb {self.examples[0]}`.")
        return given


def command(*examples: str, panel: Panel = "Ask", slow: bool = False) -> Callable[[Function], Function]:
    """For a function whose first parameter is the store. The first line of its docstring is its help."""

    def declare(function: Function) -> Function:
        declared = Command(function, examples, panel, slow)

        @functools.wraps(function)
        def checked(store: Any, /, *arguments: Any, **options: Any) -> Any:
            return function(store, **declared.checked(arguments, options))

        vars(checked)["command"] = declared
        return cast(Function, checked)

    return declare


def listed(values: str | Sequence[str] | None) -> list[str]:
    return [values] if isinstance(values, str) else list(values or ())


Texts = str | Sequence[str] | None
Top = Annotated[int, About("How many rows.", "N", least=1)]
Seed = Annotated[int, About("Seeds whatever is random.", "N", least=0)]
