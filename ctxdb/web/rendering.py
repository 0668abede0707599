"""From a page's panels to HTML, in which a user's text stays text."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any

import jinja2
from fastapi.responses import HTMLResponse
from markupsafe import Markup
from starlette.datastructures import QueryParams

from ctxdb.corpus import Corpus
from ctxdb.errors import CtxdbError, UsageError
from ctxdb.notes import collect_notes
from ctxdb.output import harmless
from ctxdb.parse.words import POS_NAMES
from ctxdb.questions.sketch.headings import is_minor
from ctxdb.web.api import status_of
from ctxdb.web.views import LONGEST_TEXT, Panel, address, ask
from ctxdb.wording import addressing

# The relations that say most about a word's meaning come first.
RELATIONS = {
    "obj": "object",
    "mod_of": "noun it describes",
    "obj_of": "verb it is object of",
    "mod": "adjective",
    "compound": "noun before it",
    "compound_of": "noun after it",
    "subj": "subject",
    "subj_of": "verb it is subject of",
    "advmod_of": "word it modifies",
}


class Visit:
    """One request for a page: what was asked, and what there is to show so far."""

    def __init__(self, corpus: Corpus, parameters: QueryParams) -> None:
        self.corpus, self.store, self.parameters = corpus, corpus.store, parameters
        self.shown: dict[str, Any] = {}
        self.first: Panel | None = None

    def __getitem__(self, name: str) -> str:
        return self.parameters.get(name, "").strip()

    def all(self, name: str) -> list[str]:
        return [value for value in self.parameters.getlist(name) if value.strip()]

    def ask(self, name: str, /, *passed: str, **given: Any) -> Panel:
        """`passed` names the page's parameters that go to the view as they are."""
        panel = ask(self.corpus, name, **given | {key: self[key] for key in passed if self[key]})
        self.first = self.first or panel
        return panel


@dataclass(frozen=True)
class Page:
    path: str
    fill: Callable[[Visit], None]  # its name is the template's
    slow: bool = False


def _inert(value: Any) -> Any:
    return harmless(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _runs(rows: list[Any], *fields: str) -> list[list[Any]]:
    """Unlike Jinja's groupby, this keeps the order of the rows."""
    return [list(run) for _, run in groupby(rows, attrgetter(*fields))]


@jinja2.pass_context
def _link(context: jinja2.runtime.Context, path: str, /, **parameters: Any) -> str:
    return address(path, **parameters | {"corpus": parameters.get("corpus", context["corpus"])})


@jinja2.pass_context
def _changed(context: jinja2.runtime.Context, /, **changes: Any) -> str:
    """This page's address, with some parameters changed."""
    given = context["given"]
    kept = {name: [value for value in given.getlist(name) if value] for name in given}
    return address(context["path"], **kept | changes)


templates = jinja2.Environment(
    loader=jinja2.PackageLoader("ctxdb.web"),
    autoescape=True,
    finalize=_inert,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals.update(link=_link, changed=_changed)
templates.globals.update(POS_NAMES=POS_NAMES, RELATIONS=RELATIONS, LONGEST_TEXT=LONGEST_TEXT)
templates.filters.update(runs=_runs, thousands="{:,}".format, tenths="{:z,.1f}".format)
templates.filters.update(hundredths="{:z.2f}".format, percent="{:.0%}".format)
templates.tests.update(minor=is_minor)


@addressing("page")
def render(page: Page, corpus: Corpus, parameters: QueryParams) -> HTMLResponse:
    visit, error, corpora = Visit(corpus, parameters), None, corpus.store.corpora()
    with collect_notes() as notes:
        try:
            if any(len(value) > LONGEST_TEXT for value in parameters.values()):
                raise UsageError(f"The explorer takes {LONGEST_TEXT:,} characters at most. Give a part.")
            page.fill(visit)
        except CtxdbError as raised:
            error = raised
    text = templates.get_template(f"{page.fill.__name__}.html").render(
        visit.shown,
        corpus=corpus.name,
        corpora=corpora,
        path=page.path,
        given=parameters,
        notes=notes,
        error=error,
        answered=bool(visit.shown),
    )
    error = error or (visit.first.error if visit.first else None)
    return HTMLResponse(text, status_of(error) if error else 200)


def error_page(error: CtxdbError, corpus: str) -> HTMLResponse:
    text = templates.get_template("error.html").render(
        corpus=corpus, corpora=[], path="", given=QueryParams(), notes=[], error=error, answered=False
    )
    return HTMLResponse(text, status_of(error))
