"""One declaration serves Python, the command line and batches, and each reader gets their own words."""

import json

import pytest

import ctxdb
from ctxdb.corpus import COMMANDS
from ctxdb.wording import addressing, worded

MESSAGE = (
    "Choose with --at 5, drop --no-prior or --other-pos, or run `ctxdb build --corpus a --space window`."
)


@pytest.mark.parametrize(
    ("reader", "expected"),
    [
        ("shell", MESSAGE),
        (
            "python",
            'Choose with `at=5`, drop `prior=False` or `other_pos`, or run `corpus.build(space="window")`.',
        ),
        (
            "json",
            'Choose with `"at": 5`, drop `"prior": false` or `other_pos`, or run `ctxdb build --corpus a ',
        ),
        ("page", "Choose with “offset” 5, drop “no prior” or “other pos”, or run `ctxdb build --corpus a "),
    ],
)
def test_a_message_is_worded_for_its_reader(reader, expected):
    with addressing(reader):
        assert worded(MESSAGE).startswith(expected)
        assert worded(worded(MESSAGE)) == worded(MESSAGE)
        assert worded("The word's '--pos' and \"--at 5\" stay.") == "The word's '--pos' and \"--at 5\" stay."


@pytest.mark.parametrize(
    ("name", "value", "fault"),
    [
        ("top", 0, "the least is 1"),
        ("sort", "best", "choose from good, left"),
        ("around", 101, "the most is 100"),
    ],
)
def test_every_interface_refuses_alike(news, run, name, value, fault):
    with pytest.raises(ctxdb.UsageError, match=f"`{name}` cannot be .*{fault}"):
        news.examples("price", **{name: value})
    assert run("examples", "price", "--corpus", news.name, f"--{name}", value).status == 2
    line = json.dumps({"word": "price", name: value})
    assert fault in run("examples", "--batch", "-", "--corpus", news.name, stdin=line).rows["error"]


def test_python_is_told_of_wrong_types_and_names(news):
    for options, message in (({"top": "5"}, "whole number"), ({"object": "x"}, "no option 'object'")):
        with pytest.raises(ctxdb.UsageError, match=message):
            news.query("raise", **options)
    assert news.sketch("price", pos="n", top=None) == news.sketch("price", pos="n")


@pytest.mark.parametrize("name", ["query", "similar", "sketch", "examples", "keywords"])
def test_a_question_takes_a_part_and_a_sense(name):
    assert {"where", "sense", "pos", "top"} <= COMMANDS[name].parameters.keys()
    assert all(isinstance(kind, type) for kind in COMMANDS[name].row_kinds)
