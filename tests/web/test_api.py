import csv
import io
import json
import shlex
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from selectolax.lexbor import LexborHTMLParser

import ctxdb
from ctxdb.output import rows_to_json
from ctxdb.web.views import VIEWS, ask

SENTENCE = 'The bank\'s board raised its "prime" rate by $1.'
QUESTIONS = [
    ("query", {"word": "raise", "obj": ["price"], "subj": ["company", "bank"], "explain": True, "top": 4}),
    ("query", {"word": "raise", "sentence": SENTENCE, "candidates": "lift,cut", "method": "similarity"}),
    ("query", {"word": "price", "context": ["-1:oil"], "wordnet": False}),
    ("similar", {"word": "rise", "pos": "v"}),
    ("sketch", {"word": "price", "pos": "n", "relation": ["mod", "obj_of"]}),
    ("sketch", {"word": "rise", "other": "fall", "top": 2}),
    ("examples", {"word": "oil prices", "sort": "left", "page": 2, "top": 3}),
    ("senses", {"word": "bank", "pos": "n"}),
    ("phrase", {"phrase": "interest rate", "other": "oil price"}),
    ("compositionality", {"phrase": "interest rate"}),
    ("disambiguate", {"sentence": "-- " + SENTENCE, "word": "bank", "method": "topic", "prior": False}),
    ("status", {}),
]


@pytest.mark.parametrize(("name", "given"), QUESTIONS)
def test_python_json_csv_and_the_shown_command_agree(site, news, run, name, given):
    rows = getattr(news, name)(**given)
    expected = json.loads(rows_to_json(rows))
    panel = ask(news, name, **given)
    assert expected
    assert json.loads(site.get(panel.address()).text) == expected

    program, command, *arguments = shlex.split(panel.command)
    printed = run(command, "--format", "csv", *arguments)
    assert (program, printed.status) == ("ctxdb", 0)
    assert site.get(panel.address(".csv")).text == "\ufeff" + printed.out


@pytest.mark.parametrize(("name", "word"), [("query", "raise"), ("examples", "tariff"), ("sketch", "price")])
def test_the_shown_sql_runs_by_itself_and_finds_the_rows(site, url, name, word):
    best = json.loads(site.get(f"/api/{name}", word=word).text)[0]
    found = []
    with psycopg.connect(url) as connection:
        cursor = connection.execute(site.get(f"/api/{name}.sql", word=word).text)
        while cursor.nextset():
            found += [value for row in cursor for value in row]
    assert (best.get("word") or best["left"] + best["match"] + best["right"]) in found


def test_openapi_types_every_views_rows(site):
    described = json.loads(site.get("/openapi.json").text)
    schemas = described["components"]["schemas"]
    assert {f"/api/{name}" for name in VIEWS} <= described["paths"].keys()
    for name, given in QUESTIONS:
        operation = described["paths"][f"/api/{name}"]["get"]
        assert given.keys() <= {parameter["name"] for parameter in operation["parameters"]}
        items = operation["responses"]["200"]["content"]["application/json"]["schema"]["items"]
        kinds = [schemas[kind["$ref"].rpartition("/")[2]] for kind in items.get("anyOf", [items])]
        row = json.loads(site.get(f"/api/{name}", **given).text)[0]
        assert row.keys() in [kind["properties"].keys() for kind in kinds]


@pytest.mark.parametrize(
    ("path", "status", "said"),
    [
        ("/api/query?word=pricee", 404, "nearest spellings are price"),
        ("/api/query?word=price&corpus=none", 404, "There is no corpus 'none'"),
        ("/api/query", 422, "`word`"),
        ("/api/query?word=price&top=0", 422, "`top`"),
        ("/api/query?word=price&objet=tax", 422, "`objet`"),
        ("/api/query.sql?word=price&pos=q", 422, "no part of speech"),
        ("/api/sql?query=SELECT+1", 404, "/openapi.json"),
    ],
)
def test_a_mistake_gets_a_message(site, path, status, said):
    reply = site.get(path)
    assert reply.status == status
    assert said in json.loads(reply.text)["error"]


def test_notes_come_in_a_header(site):
    assert "the verb" in json.loads(site.get("/api/sketch", word="rise").headers["Ctxdb-Notes"])[0]


def test_a_formula_stays_text_in_csv(site, odd):
    reply = site.get("/api/examples.csv", word="fee", corpus=odd)
    lefts = {row["left"] for row in csv.DictReader(io.StringIO(reply.text))}
    assert "'=SUM(A1:A9) is what the clerk typed for the " in lefts
    assert reply.headers["Content-Disposition"].startswith("attachment")


def test_it_answers_only_to_its_own_name_and_only_reads(site):
    for path in ("/", "/api/status", "/openapi.json", "/static/explorer.js"):
        assert site.get(path, headers={"Host": "corpus.example"}).status == 400
        assert site.get(path, verb="POST").status == 405
        reply = site.get(path, headers={"Host": f"localhost:{site.port}"})
        assert reply.status == 200
        assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert site.get("/docs").status == site.get("/redoc").status == 404


def test_twenty_clients_get_what_one_does(site):
    paths = [
        f"{path}?word={word}"
        for path in ("/word", "/examples", "/api/query", "/api/senses")
        for word in ("price", "bank", "raise", "share", "oil")
    ]
    alone = [site.get(path)[:2] for path in paths]
    with ThreadPoolExecutor(20) as clients:
        assert [reply[:2] for reply in clients.map(site.get, paths * 3)] == alone * 3
    assert {status for status, _ in alone} == {200}


def test_senses_hold_up_nothing_else(site, monkeypatch):
    started, released, senses = threading.Event(), threading.Event(), ctxdb.Corpus.senses

    def held(corpus, **given):
        started.set()
        released.wait(60)
        return senses(corpus, **given)

    monkeypatch.setattr(ctxdb.Corpus, "senses", held)
    with ThreadPoolExecutor(8) as clients:
        waiting = [clients.submit(site.get, "/senses", word="bank") for _ in range(8)]
        started.wait(60)
        page = LexborHTMLParser(site.get("/word", word="bank").text)
        assert not any(each.done() for each in waiting)
        released.set()
    assert page.css("#sketch td")
    assert {each.result().status for each in waiting} == {200}
