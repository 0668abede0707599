"""On the pages that count, a row leads to as many lines as it counts."""

import pytest

from tests.counting.conftest import counted  # noqa: F401
from tests.web.test_pages import follow, page, texts


@pytest.fixture(scope="module")
def name(counted):  # noqa: F811
    return counted.corpus.name


@pytest.mark.parametrize(
    ("path", "column", "parameters"),
    [
        ("/frequency", 2, {"pos": "n", "where": "party=Whig"}),
        ("/frequency", 2, {"ngram": 2}),
        ("/frequency", 2, {"word": "ca*", "by": "-1:lemma"}),
        ("/frequency", 2, {"word": '[upos="ADJ"] []', "cql": "true"}),
        ("/frequency", 2, {"word": "cat", "by": "party", "where": "year<2000"}),
        ("/collocates", 1, {"word": "cat", "window": "2:1"}),
        ("/trend", 1, {"word": ["cat", "old"], "over": "day", "step": "month"}),
    ],
)
def test_a_row_leads_to_its_lines(site, name, path, column, parameters):
    row = page(site, path, corpus=name, **parameters).css_first(".counts tr:has(td a)")
    lines = follow(site, row.css_first("td a"))
    assert texts(lines, "#lines header span")[0].endswith(f" of {texts(row, 'td')[column]}")


def test_a_field_leads_to_its_values(site, name):
    links = {link.text(): link for link in page(site, "/fields", corpus=name).css(".counts a")}
    assert texts(follow(site, links["party"]), ".counts .lemma") == ["Whig", "Tory"]


def test_an_address_cannot_write_a_file_or_ask_for_every_line(site, name, tmp_path):
    assert site.get("/api/trend", corpus=name, word="cat").status == 200
    assert site.get("/api/trend", corpus=name, word="cat", plot=tmp_path / "a.png").status == 422
    assert site.get("/api/examples", corpus=name, word="cat", all="true").status == 422
    assert not list(tmp_path.iterdir())
