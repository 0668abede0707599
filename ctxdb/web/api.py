"""Each view as JSON, as CSV and as the SQL that it runs."""

import functools
import json
import operator
from dataclasses import dataclass
from types import GenericAlias
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.responses import PlainTextResponse, Response

from ctxdb.corpus import Corpus
from ctxdb.errors import CtxdbError, NotFoundError, UsageError
from ctxdb.output import rows_to_json, to_json
from ctxdb.web.pool import Pool
from ctxdb.web.views import VIEWS, View, ask, sql_of
from ctxdb.wording import addressing


@dataclass(frozen=True)
class Failure:
    error: str


class CsvResponse(Response):
    media_type = "text/csv"


_FAILURES: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": meaning}
    for status, meaning in (
        (404, "The corpus does not have what was asked for."),
        (422, "The arguments make no sense."),
        (503, "The corpus is not built, or the database cannot be reached."),
    )
}


def status_of(error: CtxdbError) -> int:
    return 422 if isinstance(error, UsageError) else 404 if isinstance(error, NotFoundError) else 503


def failure(error: CtxdbError) -> Response:
    return Response(to_json({"error": str(error)}), status_of(error), media_type="application/json")


@addressing("json")
def _answer(corpus: Corpus, name: str, suffix: str, given: dict[str, Any]) -> Response:
    if suffix == ".sql":
        return PlainTextResponse(sql_of(corpus, name, **given))
    panel = ask(corpus, name, **given)
    if panel.error:
        return failure(panel.error)
    headers = {"Ctxdb-Notes": json.dumps(panel.notes)} if panel.notes else {}
    if suffix == ".csv":
        headers["Content-Disposition"] = f'attachment; filename="{name}.csv"'
        return CsvResponse(panel.csv, headers=headers)
    return Response(rows_to_json(panel.rows), headers=headers, media_type="application/json")


def _add(router: APIRouter, pool: Pool, view: View, suffix: str, **described: Any) -> None:
    async def endpoint(request: Request, arguments: Any) -> Response:
        given = arguments.model_dump(exclude_defaults=True)
        work = functools.partial(_answer, name=view.name, suffix=suffix, given=given)
        return await pool.run(request, work, slow=view.command.slow or "sense" in given)

    endpoint.__annotations__["arguments"] = Annotated[view.arguments, Query()]
    name = view.name + suffix.replace(".", "_")
    router.add_api_route(
        f"/{view.name}{suffix}", endpoint, name=name, operation_id=name, tags=[view.name], **described
    )


def api_routes(pool: Pool) -> APIRouter:
    router = APIRouter(prefix="/api")
    for view in VIEWS.values():
        rows = GenericAlias(list, functools.reduce(operator.or_, view.command.row_kinds))
        _add(
            router,
            pool,
            view,
            "",
            response_model=rows,
            description=view.command.description,
            responses=_FAILURES,
        )
        _add(router, pool, view, ".csv", response_class=CsvResponse, description="The same rows as CSV.")
        _add(
            router, pool, view, ".sql", response_class=PlainTextResponse, description="The SQL that it runs."
        )
    return router
