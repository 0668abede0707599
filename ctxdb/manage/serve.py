"""Running the explorer. It is in `ctxdb.web`, which is loaded on demand."""

from typing import Annotated

from ctxdb.db.store import Store
from ctxdb.parameters import About, command


@command("serve", "serve --corpus demo --port 8080 --no-browser", panel="Corpora")
def serve(
    store: Store,
    /,
    *,
    port: Annotated[int, About("0 takes any free port.", "N", least=0, most=65535)] = 8000,
    browser: Annotated[bool, About("Open it in a browser.")] = True,
) -> None:
    """Explore the corpora in a browser, on this machine only. Ctrl+C stops it.

    The address that it prints holds a token, without which it answers nobody. CTXDB_TOKEN chooses it.
    """
    from ctxdb.web import server

    server.serve(store, port=port, browser=browser)
