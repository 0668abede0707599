"""The manual's examples run, and it names every command and option."""

import re
import shlex
from pathlib import Path

import pytest
import typer

import ctxdb.component  # noqa: F401  (what its entry point does once ctxdb is installed)
from ctxdb.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(app).commands


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.fixture(autouse=True)
def _in_the_news(news, url, monkeypatch, tmp_path):
    monkeypatch.setenv("CTXDB_URL", url)
    monkeypatch.setenv("CTXDB_CORPUS", news.name)
    monkeypatch.chdir(tmp_path)


@pages_with("console")
def test_commands_run(page, run):
    for line in re.findall(r"^\$ ctxdb (.*)", "".join(blocks(page, "console")), re.MULTILINE):
        done = run(*shlex.split(line, comments=True))
        assert done.status == 0 and done.out, f"{line}: {done.err}"


@pages_with("sql")
def test_queries_give_rows(page, news):
    for query in blocks(page, "sql"):
        assert news.sql(query), query


@pages_with("python")
def test_python_runs(page):
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    assert "ctxdb" in names


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_is_documented_and_has_examples(name, run):
    text = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    options = [
        each
        for p in COMMANDS[name].params
        for each in [*p.secondary_opts, *p.opts][:1]
        if each.startswith("--")
    ]
    assert f"`{name}" in text
    assert [
        option
        for option in options
        if not re.search(rf"--(no-)?{option.removeprefix('--').removeprefix('no-')}\b", text)
    ] == []
    assert f"ctxdb {name}" in run(name, "--help").out.partition("Examples:")[2]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
