"""A web server on loopback, in place of the sites that ctxdb downloads from."""

import threading
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.before(self.path)
        super().do_GET()

    def log_message(self, *_):
        pass


class Proxy(Handler):
    def do_GET(self):
        self.server.requests.append(self.path)
        with closing(HTTPConnection("127.0.0.1", self.server.site.server_port)) as connection:
            connection.request("GET", urlsplit(self.path).path)
            response = connection.getresponse()
            self.send_response(response.status)
            self.end_headers()
            self.wfile.write(response.read())

    def do_CONNECT(self):
        self.send_error(403, "No tunnels")


@contextmanager
def serving(folder, handler=Handler):
    """Serve a folder. The server has a `url`, its `requests`, and a hook that runs `before` each answer."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as site:
        site.url = f"http://127.0.0.1:{site.server_port}"
        site.requests = []
        site.before = lambda path: None
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()


@contextmanager
def proxying(site):
    """An HTTP proxy that passes every request to that one site, and refuses HTTPS."""
    with serving(None, Proxy) as proxy:
        proxy.site = site
        yield proxy
