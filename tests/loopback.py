"""A web server on loopback, in place of the sites that ctxdb downloads from."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.before(self.path)
        super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    """Serve a folder. The server has a `url`, its `requests`, and a hook that runs `before` each answer."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as site:
        site.url = f"http://127.0.0.1:{site.server_port}"
        site.requests = []
        site.before = lambda path: None
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
