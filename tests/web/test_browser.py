"""The explorer in a real Chromium."""

import queue
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from ctxdb.web.server import opening_browser

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    """The one on PATH, else Playwright's own, which is installed on first use."""
    with sync_playwright() as playwright:
        found = next(filter(None, map(shutil.which, BROWSERS)), None)
        if not found and not Path(playwright.chromium.executable_path).exists():
            subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
        with playwright.chromium.launch(executable_path=found, args=OFFLINE) as launched:
            yield launched


@pytest.fixture
def page(browser, site):
    """No test may raise a script error or a dialog, break the content policy, or reach another site."""
    faults = []
    with browser.new_context(base_url=site.url) as context:
        page = context.new_page()
        page.goto(site.entrance)
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda request: request.url.startswith(site.url) or faults.append(request.url))
        yield page
    assert not faults


def test_type_a_sentence_click_a_word_and_change_its_object(page, news):
    page.goto("/")
    page.get_by_label("A sentence").fill("The bank raised prices.")
    page.get_by_role("button", name="bank").click()
    expect(page.locator("#wordnet")).to_contain_text("bank%1")
    page.get_by_role("button", name="raised").click()
    expect(page.locator(".parse .target")).to_have_text("raised")
    page.go_back()
    expect(page.locator(".parse .target")).to_have_text("bank")
    page.go_forward()
    expect(page.locator(".parse .target")).to_have_text("raised")

    changed = "The bank raised its stake."
    page.get_by_label("A sentence").fill(changed)
    expect(page.locator(".sentence")).to_have_text(changed)
    expected = [row.word for row in news.query("raise", sentence=changed)]
    expect(page.locator(".paraphrases .lemma")).to_have_text(expected)
    page.reload()
    expect(page.locator(".paraphrases .lemma")).to_have_text(expected)


def test_a_typical_context_replaces_the_typed_one(page):
    page.goto("/contexts?word=raise&context=price")
    chip = page.locator("#other_usual-2")
    word = chip.inner_text()
    chip.click()
    expect(page.locator("#side-2 h2")).to_have_text(f"raise + {word}")
    expect(page.locator("[name=other_context]")).to_have_value(word)


def test_by_keyboard_alone(page):
    page.goto("/word")
    page.keyboard.press("/")
    page.keyboard.type("pri")
    expect(page.locator("#words option").first).to_have_attribute("value", "price")
    page.keyboard.type("ces\n")
    expect(page.locator("h1")).to_have_text("price noun")
    expect(page.locator("#senses .map")).to_be_visible()

    page.goto("/?sentence=Banks+raised+prices")
    page.keyboard.press("/")
    for key in ("Tab", "Tab", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".parse .target")).to_have_text("prices")
    expect(page.get_by_role("button", name="prices")).to_be_focused()


def test_a_view_gives_its_command_sql_and_csv(page):
    page.goto("/examples?word=oil+prices")
    page.get_by_text("Command and SQL").click()
    expect(page.locator(".command")).to_have_text("ctxdb examples 'oil prices' --top 25 --corpus news")
    expect(page.locator(".sql")).to_contain_text("SELECT")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename == "examples.csv"
    assert download.value.path().read_text("utf-8-sig").startswith("document,left,match,right")


def test_markup_stays_text(page, odd):
    page.goto("/examples?" + urlencode({"word": "clerk", "corpus": odd}))
    expect(page.locator(".kwic")).to_contain_text("<script>alert(1)</script> and [bold red]markup[/]")
    expect(page.locator(".corpora summary")).to_contain_text(odd)
    page.get_by_role("link", name="Sentence").click()
    typed = 'The clerk typed "><img src=x onerror=alert(1)> here.'
    page.get_by_label("A sentence").fill(typed)
    expect(page.locator(".sentence")).to_have_text(typed)
    expect(page.locator("main img, main script")).to_have_count(0)


def test_nothing_overflows_a_phone(page, odd):
    page.set_viewport_size({"width": 360, "height": 700})
    for address in (
        "/?sentence=The+central+bank+raised+its+discount+rate+by+half+a+point+on+Tuesday.",
        "/contexts?word=raise&context=price&other_context=stake",
        "/word?word=price",
        "/senses?word=price",
        "/difference?word=increase&other=decline",
        "/phrase?phrase=interest+rate",
        "/keywords?" + urlencode({"against": odd}),
        "/examples?" + urlencode({"word": "door", "corpus": odd}),  # beside a token of 12,000 letters
    ):
        assert page.goto(address).ok
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address


def test_the_opened_browser_is_let_in_and_shows_no_token(browser, site, monkeypatch):
    opened = queue.Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    with opening_browser(site.entrance), browser.new_context() as context:
        page = context.new_page()
        page.goto(opened.get(timeout=60), wait_until="commit")
        expect(page.get_by_label("A sentence")).to_be_visible()
        assert page.url == f"{site.url}/"
        assert page.reload().ok
        assert page.evaluate("document.cookie") == ""


def test_a_bookmark_asks_for_the_token_and_goes_on(browser, site):
    with browser.new_context(base_url=site.url) as context:
        page = context.new_page()
        assert page.goto("/word?word=price").status == 401
        page.get_by_label("Token").fill("guess")
        page.keyboard.press("Enter")
        expect(page.locator(".problem")).to_contain_text("wrong")
        page.get_by_label("Token").fill(site.token)
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("price noun")
        assert page.url == f"{site.url}/word?word=price"


def test_without_javascript(browser, site):
    with browser.new_context(base_url=site.url, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(site.entrance)
        page.get_by_label("A sentence").fill("The bank raised prices.")
        page.get_by_role("button", name="Read").click()
        page.get_by_role("button", name="prices").click()
        page.get_by_role("link", name="The noun price").click()
        page.get_by_role("link", name="Find its senses").click()
        expect(page.locator(".map")).to_be_visible()
