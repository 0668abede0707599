"""Running the explorer on loopback."""

import errno
import os
import socket
import threading
import webbrowser
from contextlib import closing, suppress

import uvicorn

from ctxdb.corpus import Corpus
from ctxdb.errors import CtxdbError, UsageError
from ctxdb.notes import note
from ctxdb.web.app import LOOPBACK, create_app
from ctxdb.web.pool import Pool

LONGEST_REQUEST = 2**20  # bytes; an address holds a whole text, percent-encoded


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


def web_server(pool: Pool) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            create_app(pool),
            log_config=None,  # the caller's logging stays as it is
            access_log=False,
            lifespan="off",
            ws="none",
            h11_max_incomplete_event_size=LONGEST_REQUEST,
        )
    )


def serve(corpus: Corpus, *, port: int, browser: bool) -> None:
    with closing(Pool(corpus)) as pool, listen(port) as listener:
        server, address = web_server(pool), f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        with suppress(KeyboardInterrupt):
            note(f"Exploring corpus {pool.default!r} at {address} (Ctrl+C stops it).")
            if browser:  # opening a text browser lasts until it is closed
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            server.run(sockets=[listener])
