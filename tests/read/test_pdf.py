import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

STORY = (
    "The daughter of the owner collects a small fee from the visitors who park beside the harbour, and "
    "Mayor Brown says that the money will pay for a bus from the station to the square. Nobody at the "
    "meeting in Leeds could say when the first bus would leave the depot or who would drive it, so the "
    "council asked Anna Smith to write a report before the end of March."
)


def line(text, x, y, size=10, font="F"):
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET "


def column(lines, x=50, y=700, leading=12, **style):
    return [line(text, x, y - leading * place, **style) for place, text in enumerate(lines)]


def pdf(*pages):
    kids = " ".join(f"{5 + 2 * place} 0 R" for place in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier>>",
    ]
    for text in map("".join, pages):
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R/C 4 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(text)}>>stream\n{text}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF"


def test_sentences_run_past_hyphens_and_margins(saved):
    first = [
        "Annual Report",
        "The daughter of the owner col-",
        "lects a small fee from the well-",
        "known visitors who park their",
        "1",
    ]
    second = ["Annual Report", "cars beside the harbour.", "Page 2 of 2"]
    assert saved("a.pdf", pdf(column(first), column(second))).paragraphs == [
        "The daughter of the owner collects a small fee from the well-known visitors who park their cars "
        "beside the harbour."
    ]


def test_prose_beside_a_table(read, inputs):
    (paragraph,) = read(inputs / "misread/report_with_table.pdf").paragraphs
    assert paragraph.startswith("The council raised the parking fee")
    assert paragraph.endswith("would leave the depot or who would drive it.")


def test_columns_that_are_drawn_row_by_row(read, inputs):
    found = read(inputs / "misread/columns_by_rows.pdf").paragraphs
    assert found == read(inputs / "misread/columns.pdf").paragraphs
    assert [text[:13] for text in found] == ["The committee", "The council l"]


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(
    st.integers(30, 48), st.integers(2, 4), st.sampled_from([12, 14, 22]), st.randoms(use_true_random=False)
)
def test_a_paragraph_runs_through_columns_and_pages_in_any_order_of_drawing(saved, width, rows, leading, rng):
    lines = textwrap.wrap(STORY, width)
    pages = []
    for number, start in enumerate(range(0, len(lines), 2 * rows), 1):
        page = [line("Harbour News", 50, 770), line(f"Page {number}", 280, 30)]
        page += column(lines[start : start + rows], leading=leading)
        page += column(lines[start + rows : start + 2 * rows], x=320, leading=leading)
        pages.append(rng.sample(page, len(page)))
    pages.append([line("Harbour News", 50, 770), line("That is all.", 50, 700, size=14)])
    found = saved("a.pdf", pdf(*pages)).paragraphs
    assert " ".join(found) == f"{STORY} That is all."
    assert all(paragraph.endswith(".") for paragraph in found)


@pytest.mark.parametrize("cut", range(1, 6))
def test_a_footnote_and_its_mark_stay_out_of_the_sentence(saved, cut):
    lines = textwrap.wrap(STORY, 60)
    mark = "/F 6 Tf 4 Ts (1) Tj /F 10 Tf 0 Ts "
    first = [text.replace("fee", f"fee) Tj {mark}(") for text in column(lines[:cut])]
    note = f"BT 50 60 Td {mark}/F 8 Tf (It was ten pence.) Tj ET"
    assert saved("a.pdf", pdf([*first, note], column(lines[cut:]))).paragraphs == [STORY, "It was ten pence."]


def test_a_listing_is_left_out_but_a_typescript_is_read(saved):
    lines, code = textwrap.wrap(STORY, 60), ["for (i = 0; i < n; i++) {", "total += fee[i];", "}"]
    assert saved("a.pdf", pdf(column(lines) + column(code, y=616, font="C"))).paragraphs == [STORY]
    assert saved("a.pdf", pdf(column(["Fees", *lines], font="C"))).paragraphs == ["Fees", STORY]


def test_a_turned_page_is_read_and_a_watermark_is_not(saved):
    lines = column(textwrap.wrap(STORY, 60), y=500)
    assert saved("a.pdf", pdf(["0 1 -1 0 600 0 cm ", *lines])).paragraphs == [STORY]
    assert saved("a.pdf", pdf([*lines, ".7 .7 -.7 .7 400 0 cm ", line("DRAFT", 99, 500)])).paragraphs == [
        STORY
    ]


def test_a_scanned_pdf_is_reported(saved):
    assert "scanned" in saved("a.pdf", pdf([])).problems[0].message


def test_sentences_that_recur_from_page_to_page_are_no_margin(saved):
    texts = [f"The council met on day {day}." for day in range(4)]
    pages = [
        [line(f"Part {n // 2}", 50, 770), line(text, 50, 700), line("All rights reserved.", 50, 40)]
        for n, text in enumerate(texts)
    ]
    assert " ".join(saved("a.pdf", pdf(*pages)).paragraphs) == " ".join(texts)
