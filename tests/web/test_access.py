import json
import logging
import os
import queue
import socket
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from ctxdb.web import access
from ctxdb.web.pages import PAGES
from ctxdb.web.views import VIEWS

BROWSER = {"Accept": "text/html", "Sec-Fetch-Mode": "navigate", "Sec-Fetch-Site": "none"}


@pytest.fixture
def stranger(site):
    return site._replace(token=None)


@pytest.fixture
def cookie(site, stranger):
    return {"Cookie": stranger.get("/", token=site.token).headers["Set-Cookie"].partition(";")[0]}


def test_nothing_is_told_without_the_token(stranger, news):
    paths = [page.path for page in PAGES] + ["/openapi.json", "/nowhere", "/static/nowhere"]
    paths += [f"/api/{name}{suffix}" for name in VIEWS for suffix in ("", ".csv", ".sql")]
    for path in paths:
        for headers in ({}, BROWSER):
            reply = stranger.get(path, headers=headers)
            assert (reply.status, reply.headers["Set-Cookie"]) == (401, None), path
            assert news.name not in reply.text
    assert "Authorization: Bearer" in json.loads(stranger.get("/api/status").text)["error"]


@pytest.mark.parametrize("wrong", ["", "open", "open-sesame2", "OPEN-SESAME", "sésame"])
def test_a_wrong_token_is_refused(stranger, wrong):
    assert stranger.get("/api/status", token=wrong).status == 401
    assert stranger.get("/api/status", headers={"Authorization": f"Bearer {wrong}"}).status == 401
    assert stranger.get("/api/status", headers={"Cookie": f"ctxdb-{stranger.port}={wrong}"}).status == 401


def test_no_page_link_or_referrer_repeats_the_token(site, stranger):
    reply = stranger.get("/examples", token=site.token, word="oil prices")
    assert reply[:2] == site.get("/examples", word="oil prices")[:2]
    assert site.token not in reply.text + str(reply.headers)
    assert reply.headers["Referrer-Policy"] == "no-referrer"
    reply = stranger.get("/examples", headers=BROWSER, word="oil prices", token=site.token)
    assert reply.headers["Location"] == f"{site.url}/examples?word=oil+prices"


def test_the_cookie_serves_its_own_pages_and_links_only(stranger, cookie):
    def status(site, mode):
        headers = cookie | {"Sec-Fetch-Site": site, "Sec-Fetch-Mode": mode}
        return stranger.get("/api/status", headers=headers).status

    assert status("same-origin", "cors") == status("cross-site", "navigate") == 200
    assert status("same-site", "no-cors") == status("cross-site", "cors") == 401


def test_the_cookie_is_of_no_use_to_another_user(stranger, cookie, monkeypatch):
    assert stranger.get("/api/status", token=cookie["Cookie"].partition("=")[2]).status == 401
    assert stranger.get("/api/status", headers=cookie | {"X-Forwarded-For": "127.0.0.1:1"}).status == 200
    monkeypatch.setattr(access, "user_at", lambda client, server: 54321)
    assert stranger.get("/api/status", headers=cookie).status == 401


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells")
def test_a_connection_tells_its_user():
    with socket.create_server(("127.0.0.1", 0)) as server:
        with socket.create_connection(server.getsockname()) as client:
            ends = client.getsockname(), server.getsockname()
            assert access.user_at(*ends) == os.getuid()
        assert access.user_at(*ends) is None


def test_the_token_is_in_no_command_line_log_or_shared_file(news, monkeypatch, caplog, capsys):
    opened, pages = queue.Queue(), []

    def run(server, sockets):
        argument = opened.get(timeout=60)
        pages.append(page := Path(url2pathname(urlsplit(argument).path)))
        assert "hush-hush" not in argument
        assert "?token=hush-hush" in page.read_text()
        assert os.name == "nt" or page.parent.stat().st_mode & 0o077 == 0

    monkeypatch.setenv("CTXDB_TOKEN", "hush-hush\r\n")
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr("uvicorn.Server.run", run)
    with caplog.at_level(logging.DEBUG):
        news.serve(port=0)
    assert "?token=hush-hush " in capsys.readouterr().err
    assert "hush-hush" not in caplog.text
    assert not pages[0].parent.exists()


def test_a_token_that_no_header_can_carry_is_refused(run, news, monkeypatch):
    monkeypatch.setenv("CTXDB_TOKEN", "sésame ouvre-toi")
    result = run("serve", "--corpus", news.name, "--port", 0, "--no-browser")
    assert (result.status, "CTXDB_TOKEN" in result.err, "ouvre" in result.err) == (2, True, False)
