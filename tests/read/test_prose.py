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


@pytest.mark.parametrize(("encoding", "text"), [("windows-1251", "Привет, мир."), ("iso-8859-1", "A café.")])
def test_html_declares_its_encoding(saved, encoding, text):
    assert saved("a.html", f'<meta charset="{encoding}"><p>{text}'.encode(encoding)).paragraphs == [text]


def test_markdown(saved):
    text = "---\nyear: 2020\ntags: [a, b]\n---\n"
    text += "# Fees\nShe col-\nlects the *fee*.\n\n```\ncode\n```\n- One\n- Two\n"
    found = saved("a.md", text)
    assert found.paragraphs == ["Fees", "She collects the fee.", "One", "Two"]
    assert (found.column("year"), found.column("tags")) == ([2020], [["a", "b"]])


def test_word(saved, zipped):
    body = (
        '<w:p><w:r><w:t xml:space="preserve">A </w:t></w:r>'
        "<w:del><w:r><w:delText>big</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>small fee.</w:t></w:r></w:ins></w:p>"
        "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>A cell.</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
    )
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    xml = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    assert saved("a.docx", zipped({"word/document.xml": xml})).paragraphs == ["A small fee.", "A cell."]
    assert "password" in saved("a.docx", b"\xd0\xcf\x11\xe0").problems[0].message


def test_epub_follows_the_spine(saved, zipped):
    item = '<item id="{0}" href="{0}%20x.xhtml" media-type="application/xhtml+xml"/>'
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="O/p.opf"/></container>',
        "O/p.opf": '<package xmlns="http://www.idpf.org/2007/opf"><metadata><title>Fees</title></metadata>'
        f"<manifest>{item.format('a')}{item.format('b')}</manifest>"
        '<spine><itemref idref="b"/><itemref idref="a"/></spine></package>',
        "O/a x.xhtml": "<html><head><title/></head><body><p>Second café.</p></body></html>",
        "O/b x.xhtml": '<?xml version="1.0" encoding="utf-8"?><html><body><p>First.</p></body></html>',
    }
    found = saved("a.epub", zipped(book))
    assert (found.paragraphs, found.column("title")) == (["First.", "Second café."], ["Fees"])
    book["META-INF/encryption.xml"] = '<encryption><CipherReference URI="O/a%20x.xhtml"/></encryption>'
    assert "DRM" in saved("a.epub", zipped(book)).problems[0].message


def pdf(*pages):
    kids = " ".join(f"{4 + 2 * place} 0 R" for place in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        text = "BT /F 10 Tf 12 TL 50 700 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(text)}>>stream\n{text}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def test_pdf_sentences_run_past_hyphens_and_margins(saved):
    first = [
        "Annual Report",
        "The daughter of the owner col-",
        "lects a small fee from the well-",
        "known visitors who park their",
        "1",
    ]
    found = saved("a.pdf", pdf(first, ["Annual Report", "cars beside the harbour.", "Page 2 of 2"]))
    assert found.paragraphs == [
        "The daughter of the owner collects a small fee from the well-known visitors who park their cars "
        "beside the harbour."
    ]


def test_a_scanned_pdf_is_reported(saved):
    assert "scanned" in saved("a.pdf", pdf([])).problems[0].message
