"""Mail and subtitles."""

from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

TEXT = "The café didn’t explain why it charged a fee for the transfer last week, or who had asked for it."
SEPARATOR = b"From al@example.org Mon Jan  1 00:00:00 2024\n"


def mail(text, subject="Café fees", **content):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@example.org>", subject
    message["Date"] = "Tue, 2 Jan 2024 09:30:00 +0100"
    message.set_content(text, **content)
    return message


@settings(derandomize=True, deadline=None, database=None)
@given(
    charset=st.sampled_from(["utf-8", "windows-1252"]),
    cte=st.sampled_from(["8bit", "quoted-printable", "base64"]),
    subtype=st.sampled_from(["plain", "html"]),
    name=st.sampled_from(["a.eml", "a"]),
)
def test_a_message_however_it_is_encoded(saved, charset, cte, subtype, name):
    message = mail(TEXT, charset=charset, cte=cte, subtype=subtype)
    message.add_alternative(f"<p>{TEXT}</p>", subtype="html")
    message.add_attachment("Not the message.", filename="other.txt")
    found = saved(name, message.as_bytes())
    assert found.paragraphs == [TEXT]
    assert [found.column(key) for key in ("from", "subject", "date")] == [
        ["Zoë <zoe@example.org>"],
        ["Café fees"],
        ["2024-01-02T09:30:00+01:00"],
    ]


def test_each_message_of_an_mbox_is_a_document(saved):
    first = b"Message-ID: <1@example.org>\n" + mail("No.\n\n>From then on.\n\nFrom here on.").as_bytes()
    found = saved("Inbox", SEPARATOR + first + b"\n" + SEPARATOR + mail(TEXT).as_bytes())
    assert [(document.record, document.paragraphs) for document in found.documents] == [
        ("1@example.org", ["No.", "From then on.", "From here on."]),
        (None, [TEXT]),
    ]


@pytest.mark.parametrize(
    ("text", "subtype"),
    [
        ("On Monday, Al <al@example.org>\nwrote:\n> Did you\n> pay?\n\nI paid.\n-- \nZoë, clerk", "plain"),
        ("I paid.\n\n-----Original Message-----\nFrom: Al\n\nDid you pay?", "plain"),
        (
            '<p>I paid.</p><div class="gmail_quote"><blockquote type="cite">Did you?</blockquote></div>',
            "html",
        ),
    ],
)
def test_a_reply_is_read_without_what_it_quotes(saved, text, subtype):
    assert saved("a.eml", mail(text, "Re: Fees", subtype=subtype, cte="8bit").as_bytes()).paragraphs == [
        "I paid."
    ]


def test_subrip(saved):
    cues = [
        "[door slams]",
        "AL: I thought that...",
        "{\\an8}...<i>John</i>\nwould pay.",
        "- (SIGHS) No.\n- Why?",
    ]
    text = "".join(
        f"{n}\r\n00:00:0{n},000 --> 00:00:0{n},900\r\n{cue}\r\n\r\n" for n, cue in enumerate(cues, 1)
    )
    assert saved("a.srt", text.encode("utf-16")).paragraphs == [
        "I thought that John would pay.",
        "No.",
        "Why?",
    ]


def test_webvtt_that_rolls_up(saved):
    found = saved(
        "a.vtt",
        "WEBVTT\nLanguage: en\n\nNOTE made by a machine\n\n"
        "intro\n00:01.000 --> 00:02.000 align:start\ni paid<00:00:01.500><c> the fee</c>\n\n"
        "00:02.000 --> 00:02.010\ni paid the fee\n\n"
        "00:02.010 --> 00:03.000\ni paid the fee\n&amp; left\n\n"
        "00:09.000 --> 00:10.000\nthat was all\n\n"
        "00:10.000 --> 00:11.000\n<v Bo>was it\n",
    )
    assert found.paragraphs == ["i paid the fee & left", "that was all", "was it"]
    assert found.column("language") == ["en"]


def test_padded_lines_of_a_message_are_still_decoded(saved):
    padded = mail(TEXT, cte="quoted-printable").as_string().replace("\n", "  \n").replace("\n  \n", "\n\n")
    assert saved("a.eml", padded).paragraphs == [TEXT]
