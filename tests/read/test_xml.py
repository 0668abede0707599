import pytest

A, B = "The council imposed a new tax, again.", "The driver gave the keys up."
HEADER = """<teiHeader><fileDesc><titleStmt><title>Fees</title><author><forename>Zoë</forename>
<surname>Ames</surname></author></titleStmt><publicationStmt><p>Free to use.</p><date>2020</date>
</publicationStmt><sourceDesc><bibl><date when="1851-03-04">4 March</date></bibl></sourceDesc></fileDesc>
</teiHeader>"""


def tei(body, attributes=""):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0"{attributes}>{HEADER}<text><body>{body}</body></text></TEI>'
    )


@pytest.mark.parametrize("name", ["a.xml", "a.txt", "a"])
def test_a_tei_header_is_metadata(saved, name):
    found = saved(name, tei(f"<div><head>One</head><p>{A}</p></div><div><p>{B}</p></div>"))
    assert found.paragraphs == ["One", A, B]
    assert [found.column(key) for key in ("title", "author", "date")] == [
        ["Fees"],
        ["Zoë Ames"],
        ["1851-03-04"],
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>The <hi>b</hi>ank\n read <title>Emma</title> &amp; left.</p>", ["The bank read Emma & left."]),
        ("<p>A fee<note><p>Of a penny.</p></note> rose.</p>", ["A fee rose.", "Of a penny."]),
        (
            "<p>A <choice>\n<sic>fea</sic>\n<corr>fee</corr>\n</choice>, <del>not </del>paid.</p>",
            ["A fee, paid."],
        ),
        ('<p>She col\n <lb break="no"/>lects<pb/><fw>Fees 2</fw>it.</p>', ["She collects it."]),
        ("<sp><speaker>Al</speaker><lg><l>I paid the</l><l>Fee.</l></lg></sp>", ["I paid the Fee."]),
        ("<sp>\n<l>I paid the</l>\n<l>Fee.</l>\n</sp><p>No.</p>", ["I paid the Fee.", "No."]),
        ("<p><s><w>I</w><w>paid</w><pc>.</pc></s><s>\n<w>No</w>\n<pc>!</pc></s></p>", ["I paid. No!"]),
        ("<p>Caf&eacute; &mdash; AT&T, 1 < 2, <![CDATA[a & b]]>.</p>", ["Café — AT&T, 1 < 2, a & b."]),
        ('<p>A <x:ref xlink:href="a">fee</x:ref>.</p>', ["A fee."]),
    ],
)
def test_tei_text(saved, body, expected):
    found = saved("a.xml", tei(body))
    assert (found.paragraphs, found.problems) == (expected, [])


@pytest.mark.parametrize("around", ["<teiCorpus>{}</teiCorpus>", "<corpus>{}</corpus>", "{}"])
def test_each_text_of_a_tei_corpus_is_a_document(saved, around):
    found = saved(
        "a.xml", around.format(tei(f"<p>{A}</p>", ' xml:id="a"') + tei(f"<p>{B}</p>", ' xml:id="b"'))
    )
    assert [(document.record, document.paragraphs) for document in found.documents] == [
        ("a", [A]),
        ("b", [B]),
    ]
    assert found.column("date") == ["1851-03-04"] * 2


@pytest.mark.parametrize(
    ("around", "each"),
    [
        ("<all><about>Mine</about><reviews>{}</reviews></all>", "<r><year>2020</year><body>{}</body></r>"),
        ("<posts>{}</posts>", '<row year="2020" Body="&lt;p&gt;{}&lt;/p&gt;"/>'),
        ("<corpus>{}</corpus>", '<text year="2020"><p><s>{}</s></p></text>'),
        ("{}", '<doc year="2020">\n{}\n</doc>\n'),
        (
            "<rss><channel><title>News</title>{}</channel></rss>",
            "<item><title>What the council did next</title><year>2020</year>"
            "<description>{}</description></item>",
        ),
    ],
)
def test_records(saved, around, each):
    found = saved("a.xml", around.format(each.format(A) + each.format(B)))
    assert (found.paragraphs, found.column("year"), found.problems) == ([A, B], [2020, 2020], [])


def test_a_record_keeps_its_paragraphs(saved):
    found = saved("a.xml", f'<doc id="1">\nFees\n\n{A}\n</doc>\n<doc id="2">\n{B}\n</doc>')
    assert found.paragraphs == ["Fees", A, B]


def test_a_declared_encoding_and_entities_of_its_own(saved):
    prolog = '<?xml version="1.0" encoding="ISO-8859-2"?>\n<!DOCTYPE a [\n<!ENTITY m "mayor">\n]>'
    text = f"{prolog}<a><date>2020-01-02</date><text>The &m; of Łódź left.</text></a>"
    found = saved("a.xml", text.encode("iso-8859-2"))
    assert (found.paragraphs, found.column("date")) == (["The mayor of Łódź left."], ["2020-01-02"])


def test_no_other_file_is_opened(saved, tmp_path):
    (tmp_path / "other").write_text("secret")
    prolog = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    assert saved("a.xml", f"{prolog}<a><p>It is &x; here.</p></a>").paragraphs == ["It is &x; here."]


@pytest.mark.parametrize("end", ["<r><text>Cut", "<r><text>Wrong</r></text></all>"])
def test_the_records_before_a_fault_are_kept(saved, end):
    found = saved("a.xml", f"<all>\n<r><text>{A}</text></r>\n<r><text>{B}</text></r>\n{end}")
    assert found.paragraphs == [A, B]
    assert "XML in line 4" in found.problems[0].message


def test_settings_are_refused_and_in_a_folder_passed_over(read, tmp_path):
    (tmp_path / "pom.xml").write_text("<project><name>fees</name><version>1.2</version></project>")
    assert "not prose" in read(tmp_path / "pom.xml").problems[0].message
    found = read(tmp_path)
    assert (found.documents, found.problems, len(found.ignored)) == ([], [], 1)
