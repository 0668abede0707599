import pytest

PAGE = """<html><head><title>Fees</title><script src="a.js"/></head><body>
<header><a href="/">Home</a></header><nav>About</nav><div class="sidebar">More</div>
<article><header><h1>Parking</h1></header>
<p>The <b>coun</b>cil   imposed
a tax.<sup><a href="#n">1</a></sup><p hidden>Secret<ul><li>Cars<li>Vans</ul>
<pre><code>x = 1</code></pre><table><tr><td>Left<td>Right</table></article>
<footer>Imprint</footer></body></html>"""


def test_html_keeps_only_the_prose(saved):
    found = saved("a.html", PAGE)
    assert found.paragraphs == ["Parking", "The council imposed a tax.", "Cars", "Vans", "Left", "Right"]
    assert found.column("title") == ["Fees"]


def test_markdown(saved):
    text = "---\nyear: 2020\ntags: [a, b]\n---\n"
    text += "# Fees\nShe col-\nlects the *fee*.\n\n```\ncode\n```\n- One\n- Two\n"
    found = saved("a.md", text)
    assert found.paragraphs == ["Fees", "She collects the fee.", "One", "Two"]
    assert (found.column("year"), found.column("tags")) == ([2020], [["a", "b"]])


STORY = [
    f"The council raised the {thing} fee on Monday, and the traders in the market said that it would drive "
    f"their {thing} customers away to the large stores outside the town."
    for thing in ("parking", "harbour", "bridge", "library", "ferry", "museum")
]
TEXT = "".join(f"<p>{paragraph}</p>" for paragraph in STORY)


def test_the_article_is_taken_from_a_busy_page(saved):
    links = "".join(f'<li><a href="/{n}">Ten more things that happened on day {n}</a>' for n in range(9))
    page = f"""<div class="top"><ul>{links}</ul></div><h1>Fees rise</h1>
    <div class="entry-content">{TEXT}</div><div class="promo"><p>Subscribe today and save a third.</p></div>
    <div id="comments"><p>I never liked that mayor, and nobody I know has ever voted for him.</p></div>"""
    assert saved("a.html", page).paragraphs == ["Fees rise", *STORY]


@pytest.mark.parametrize("story", [STORY, STORY[:1]], ids=["long", "short"])
@pytest.mark.parametrize(
    ("around", "each"),
    [
        ('<div aria-hidden="true">{}</div><div class="modal"><p>We use cookies.</p></div>', "<p>{}</p>"),
        ('<div style="display:none">{}</div>', "<p>{}</p>"),
        ('<div class="wrapper sidebar">{}</div>', "<p>{}</p>"),
        ('<div class="cookie-bar">' + "We use cookies. " * 60 + "</div><div hidden>{}</div>", "<p>{}</p>"),
        ("<header>{}", "<p>{}</p>"),
        ("<noscript>{}</noscript>", "<p>{}</p>"),
        ("<form><main></main>{}</form>", "<p>{}</p>"),
        ("<table><tr><td><font>{}</font></table>", "{}<br><br>"),
        ("<pre>{}</pre>", "{}\n\n"),
        ("{}", "<article><p>{}</p></article>"),
        ("{}", '<div class="post"><div class="entry-content"><p>{}</p></div></div>'),
        ('<div id="comments">{}</div>', '<div class="comment"><p>{}</p></div>'),
        ("<dl>{}</dl>", "<dd>{}</dd>"),
    ],
)
def test_an_odd_page_keeps_its_text(saved, around, each, story):
    assert saved("a.html", around.format("".join(map(each.format, story)))).paragraphs == story


def test_what_stands_amid_the_article_belongs_to_it(saved):
    aside = '<div class="widget-quote"><p>Nobody at the meeting could say when the bus would leave.</p></div>'
    found = saved("a.html", f"<article>{TEXT}{aside}{TEXT.replace('Monday', 'Friday')}</article>")
    assert len(found.paragraphs) == 2 * len(STORY) + 1


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("The fee<sup>1</sup> rose.<sup>2,3</sup> Traders left.", "The fee rose. Traders left."),
        ('It rose in 1999<sup>a</sup> by 5<a href="#n"><sup>4</sup></a>.', "It rose in 1999 by 5."),
        ('It rose<a href="#n1">[1]</a> again.<sup>[citation needed]</sup>', "It rose again."),
        ("The fee¹ rose.[2] Traders left.", "The fee rose. Traders left."),
        ("On the 4<sup>th</sup>, 3mm² and (a+b)² of x[1].", "On the 4th, 3mm² and (a+b)² of x[1]."),
    ],
)
def test_footnote_marks(saved, marked, plain):
    assert saved("a.html", f"<p>{marked}").paragraphs == [plain]


@pytest.mark.parametrize(
    "sentence",
    [
        "Load it with a <script> tag at the top.",
        "<style> opens a sheet of styles.",
        "Open it with <textarea> and close it with </textarea> at once.",
        "Give <filename> and a <title> to it.",
        "<!-- opens a comment in a page.",
    ],
)
def test_a_tag_that_markdown_talks_about_is_a_word(saved, sentence):
    found = saved("a.md", f"# Fees\n\n{sentence}\n\nThe *shop* raised its prices.\n")
    assert found.paragraphs == ["Fees", sentence, "The shop raised its prices."]


def test_markdown_keeps_prose_that_slips_into_code(saved):
    text = "A fee.[^1]\n\n    It was raised on Monday.\n\n[^1]: A note.\n\n"
    text += "<!-- no -->\n\n```\nx = 1\n\nThe shop has closed.\n"
    assert saved("a.md", text).paragraphs == [
        "A fee.",
        "It was raised on Monday.",
        "A note.",
        "The shop has closed.",
    ]
