"""Patterns over names."""

import random
import re

import pytest

from ctxdb.errors import UsageError
from ctxdb.ingest.assigning.pattern import NamePattern
from ctxdb.ingest.assigning.places import Place

SPEECH = "speeches/1789-04-30-first-address"


def of_file(pattern, path):
    folder, _, file = f"/home/{path}".rpartition("/")
    place = Place(1, f"{folder}/{file}", folder.rpartition("/")[2], file, "", file)
    return NamePattern(pattern).fields([place]).get(1, (None, None))[1]


def of_id(pattern, record):
    return NamePattern(pattern).fields([Place(1, "-", None, None, record, record)]).get(1, (None, None))[1]


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("{party} {year}.txt", "Green Party 2019.TXT", {"party": "Green Party", "year": 2019}),
        ("{party} {year}.txt", "Red 2019.txt.gz", {"party": "Red", "year": 2019}),
        ("{party} {year}.txt", "read me.txt", None),
        ("{author}_{title}", "Eliot_Four_Quartets.txt", {"author": "Eliot", "title": "Four_Quartets"}),
        ("{party}/{year}/*.txt", "x/Red/2019/a.txt", {"party": "Red", "year": 2019}),
        ("{party}\\{}", "Red/a.txt", {"party": "Red"}),
        ("{code}-{n:d}-{m:s}-{k}", "007-007-7-7.txt", {"code": "007", "n": 7, "m": "7", "k": 7}),
        ("{year}{month:2d}{}", "202001x.txt", {"year": 2020, "month": 1}),
        ("{kind}{n:d}", "memo12.txt", {"kind": "memo", "n": 12}),
        ("{date}_{who}", "2020_01_31_me.txt", {"date": "2020-01-31", "who": "me"}),
        ("{who} {date}", "me 31.01.2020.txt", {"who": "me", "date": "2020-01-31"}),
        ("caf\u00e9 ({land})", "cafe\u0301 (NA).txt", {"land": "NA"}),
    ],
)
def test_file_names(pattern, path, expected):
    assert of_file(pattern, path) == expected


def test_ids():
    assert of_id("speeches/{date}-{title}", SPEECH) == {"date": "1789-04-30", "title": "first-address"}
    assert of_id("{year}-{}", SPEECH) == of_id("{}/{year}-*", f"{SPEECH}#part 2") == {"year": 1789}


@pytest.mark.parametrize(
    "pattern", ["", "*.txt", "{a", "{a}{b}", "{a} {a}", "{a:%Y}", "{a.b}", "{a!r}", "{file}"]
)
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(UsageError, match="The name pattern"):
        NamePattern(pattern)


def test_no_pattern_runs_away():
    assert of_id("-".join(f"{{f{n}}}" for n in range(60)) + "!", "a-" * 2000) is None
    assert of_id("*a" * 200 + "{n:d}!", "a" * 4000) is None


def test_it_finds_what_backtracking_would():
    chance = random.Random(0)
    for _ in range(2000):
        literals = [
            "".join(chance.choices("ab-", k=chance.randint(1, 2))) for _ in range(chance.randint(1, 3))
        ]
        literals[-1] = chance.choice(["", literals[-1]])
        name = "".join(chance.choices("ab-", k=chance.randint(1, 12)))
        naive = re.fullmatch("".join(f"(?P<f{n}>.+?){text}" for n, text in enumerate(literals)), name)
        pattern = "".join(f"{{f{n}:s}}{text}" for n, text in enumerate(literals))
        assert of_id(pattern, name) == (naive and naive.groupdict())
