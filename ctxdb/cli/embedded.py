"""`ctxdb db`, which only a shell has: starting and stopping the embedded server."""

from dataclasses import dataclass
from typing import Annotated, Literal

from ctxdb.corpus import Corpus
from ctxdb.db import server
from ctxdb.db.store import Store
from ctxdb.parameters import About, command
from ctxdb.rows import Rows

Action = Literal["start", "stop", "url"]


@dataclass(frozen=True)
class Server:
    url: str
    running: bool
    folder: str


@command("db url", "db stop", panel="Corpora")
def db(store: Store, /, action: Annotated[Action, About("What to do.", "start|stop|url")]) -> Rows[Server]:
    """Start or stop the embedded server, or print its URL. Any command starts it when needed."""
    if action == "stop":
        server.stop()
    else:
        server.start()
    return Rows(Server, [Server(server.url(), server.running(), str(server.folder()))])


def call(corpus: Corpus, format: str, action: Action) -> Rows[Server]:
    return db(corpus.store, action)


def layout(rows: Rows[Server]) -> None:
    """The bare URL, so that `psql "$(ctxdb db url)"` works."""
    print(rows[0].url if rows[0].running else "The server is stopped.")
