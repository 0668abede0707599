"""Running the explorer on loopback."""

import errno
import os
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path
from urllib.parse import urlencode

import uvicorn

from ctxdb.corpus import Corpus
from ctxdb.db.store import Store
from ctxdb.downloads.cache import admit_user
from ctxdb.errors import CtxdbError, UsageError
from ctxdb.web.access import choose_token
from ctxdb.web.app import LOOPBACK, create_app
from ctxdb.web.pool import Pool

LONGEST_REQUEST = 2**20  # bytes; an address holds a whole text, percent-encoded
BROWSER_SECONDS = 120  # for the slowest to start and read the file that leads it here


def listen(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise UsageError(f"--port must be from 0 to 65535, not {port}.")
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        cause = "is in use, perhaps by another `ctxdb serve`" if busy else "cannot be opened"
        raise CtxdbError(
            f"Port {port} {cause} ({os.strerror(error.errno or 0)}). "
            "Choose another with --port; --port 0 takes any free one."
        ) from None
    # Connections inherit this. Without it, a body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def web_server(pool: Pool, token: str) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            create_app(pool, token),
            log_config=None,  # the caller's logging stays as it is
            access_log=False,  # it would hold the token, and what was asked
            proxy_headers=False,  # or a client could say that it is another
            lifespan="off",
            ws="none",
            h11_max_incomplete_event_size=LONGEST_REQUEST,
        )
    )


@contextmanager
def opening_browser(address: str) -> Iterator[None]:
    """Every user can read a browser's command line, so that names a private file, which holds the address."""
    # A browser that is a snap, as Ubuntu's are, sees neither /tmp nor hidden folders.
    parent = Path.home() if os.access(Path.home() / "snap", os.W_OK) else None
    folder = tempfile.TemporaryDirectory(prefix="ctxdb-open-", dir=parent, ignore_cleanup_errors=True)
    with folder:
        admit_user(Path(folder.name))
        page = Path(folder.name, "explorer.html")
        page.write_text(
            f'<!doctype html><meta http-equiv="refresh" content="0;url={address}">'
            f'<a href="{address}">Open the explorer</a>',
            encoding="ascii",
        )
        # Opening a text browser lasts until it is closed.
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        removal = threading.Timer(BROWSER_SECONDS, folder.cleanup)  # a killed server removes nothing
        removal.start()
        try:
            yield
        finally:
            removal.cancel()


def serve(store: Store, *, port: int, browser: bool) -> None:
    token = choose_token()
    with closing(Pool(Corpus(store))) as pool, listen(port) as listener:
        server = web_server(pool, token)
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?{urlencode({'token': token})}"
        with suppress(KeyboardInterrupt), opening_browser(address) if browser else nullcontext():
            # Not a note: those go to the caller's logging, which may keep them where others read.
            print(f"Exploring corpus {pool.default!r} at {address} (Ctrl+C stops it).", file=sys.stderr)
            server.run(sockets=[listener])
