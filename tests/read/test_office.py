import pytest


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


def test_opendocument_text(saved, zipped):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "text", "style", "dc", "meta"))
    content = f"""<office:document-content {spaces}><office:automatic-styles>
    <style:style style:name="up"><style:text-properties style:text-position="super 58%"/></style:style>
    </office:automatic-styles><office:body><office:text>
    <text:tracked-changes><text:p>Deleted.</text:p></text:tracked-changes><text:h>Fees</text:h>
    <text:p><text:span>The coun</text:span><text:span>cil</text:span><text:s/>raised<text:note>
    <text:note-citation>1</text:note-citation><text:note-body><text:p>A note.</text:p></text:note-body>
    </text:note> the<office:annotation><text:p>Really?</text:p></office:annotation> fee<text:span
    text:style-name="up">2</text:span>.</text:p></office:text></office:body></office:document-content>"""
    meta = f"""<office:document-meta {spaces}><office:meta><dc:creator>Zoë</dc:creator>
    <meta:creation-date>2020-03-04T10:00:00</meta:creation-date></office:meta></office:document-meta>"""
    members = {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "content.xml": content,
        "meta.xml": meta,
    }
    found = saved("a.odt", zipped(members))
    assert found.paragraphs == saved("a.fodt", content).paragraphs
    assert found.paragraphs == ["Fees", "The council raised the fee.", "A note."]
    assert (found.column("author"), found.column("date")) == (["Zoë"], ["2020-03-04T10:00:00"])
    members["META-INF/manifest.xml"] = "<encryption-data/>"
    assert "password" in saved("a.odt", zipped(members)).problems[0].message


@pytest.mark.parametrize("name", ["a.rtf", "a.doc", "a.txt"])
def test_rich_text(saved, name):
    found = saved(
        name,
        r"""{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Arial;}}
{\info{\title Caf\'e9s}{\author Al}{\creatim\yr2020\mo3\dy4\hr9}}{\header Page one\par}
\f0 The caf\'e9 didn\rquote t raise {\deleted all }the {\b fee}{\super 1}{\footnote A {\i small} one.} on
 {\field{\*\fldinst{HYPERLINK "http://example.org"}}{\fldrslt{\ul Monday}}} \u-10179?\u-8704?.\par
\trowd Left\cell Right\cell\row The traders left the\line market.\par}""",
    )
    assert found.paragraphs == [
        "The café didn’t raise the fee on Monday 😀.",
        "Left",
        "Right",
        "The traders left the market.",
        "A small one.",
    ]
    assert [found.column(key) for key in ("title", "author", "date")] == [["Cafés"], ["Al"], ["2020-03-04"]]
