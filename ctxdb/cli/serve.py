"""The command for the web explorer."""

from typing import Annotated

from typer import Option

from ctxdb.cli.command import command
from ctxdb.corpus import Corpus
from ctxdb.rows import Record, Rows


def _serve(corpus: Corpus, port: int, browser: bool) -> Rows[Record]:
    corpus.serve(port=port, browser=browser)
    return Rows(Record)


@command("serve", "serve --corpus demo --port 8080 --no-browser", call=_serve, layout=lambda rows: None)
def serve(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    browser: Annotated[bool, Option(help="Open it in a browser.")] = True,
) -> None:
    """Explore the corpora in a browser, on this machine only. Ctrl+C stops it.

    The address that it prints holds a token, without which it answers nobody. CTXDB_TOKEN chooses it.
    """
