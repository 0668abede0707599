"""Mail, as one message or an mbox: what each sender wrote, without what they quote."""

import email.policy
import io
import re
from collections.abc import Iterable, Iterator
from email.message import EmailMessage
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from ctxdb.errors import InputError
from ctxdb.notes import note
from ctxdb.read import limits
from ctxdb.read.decoding import decode, lines
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.kinds import MBOX_SEPARATOR
from ctxdb.read.markup import plain_paragraphs
from ctxdb.read.metadata import header, mail_date
from ctxdb.read.origin import Origin, too_long, with_paragraphs
from ctxdb.read.rendering import remove, rendered

_HEADERS = ("from", "to", "cc", "subject", "date", "newsgroups")
# Spaces that transport adds at a line's end, and that keep `email` from decoding quoted-printable text.
_PADDED = re.compile(rb"(?:(?<==)|(?<=quoted-printable)|(?<=base64))[ \t]+$", re.MULTILINE | re.IGNORECASE)
_QUOTE = re.compile(
    r"(?:^On .{1,200}\n?.{0,200}wrote: *\n|^.{1,200}(?:wrote|writes): *\n)?\n{0,2}(?:^>.*\n)+", re.M
)
_SIGNATURE = re.compile(r"^-- \n.*|^-----BEGIN PGP SIGNATURE-----\n.*", re.MULTILINE | re.DOTALL)
# Outlook marks no lines: all below the header of the message that is answered is quoted.
_ANSWERED = re.compile(
    r"^(?: ?-{3,} ?Original Message ?-{3,}$|(?:_{10,}\n+)?From: .*\n+(?:Sent|Date): )", re.M
)
_QUOTED_HTML = "blockquote[type=cite], .gmail_quote, .moz-cite-prefix, .yahoo_quoted"


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> Iterator[Document | Problem]:
    empty = 0
    # Each part names its own encoding, so the bytes pass through UTF-8 as they are.
    for place, line, data in _messages(lines(stream, options.encoding or "utf-8")):
        try:
            found = _documents(data, origin, place, line)
        except InputError as error:
            found = [origin.problem(str(error), line)]
        except Exception as error:  # the parser has many ways to fail on one damaged message
            found = [origin.problem(f"the message is damaged ({type(error).__name__}). Save it again.", line)]
        empty += bool(place and not found)
        yield from found
    if empty:
        note(f"{origin.name}: {empty:,} of the messages have no text of their own; they are left out.")


def _messages(text: Iterable[str]) -> Iterator[tuple[int, int, bytes]]:
    """Each message's place in an mbox (0 outside one), its line and its bytes.

    The `mailbox` module needs a path, which a pipe or an archive's member lacks.
    """
    data, place, start = bytearray(), 0, 1
    for number, line in enumerate(text, 1):
        if MBOX_SEPARATOR.match(line) and (place or not data):
            if data:
                yield place, start, bytes(data)
            data, place, start = bytearray(), place + 1, number
        elif (data or line.strip()) and len(data) <= limits.RECORD:
            data += line.removeprefix(">" * line.startswith(">From ")).encode(errors="surrogateescape")
    if data:
        yield place, start, bytes(data)


def _documents(data: bytes, origin: Origin, place: int, line: int) -> list[Document | Problem]:
    if len(data) > limits.RECORD:
        raise InputError(too_long("the message"))
    message = email.message_from_bytes(_PADDED.sub(b"", data), policy=email.policy.default)
    if not message.keys():
        raise InputError("it has no mail header. Give it the suffix of its real format.")
    metadata = _metadata(message)
    found = _body(message, reply=metadata.get("subject", "").lower().startswith(("re:", "aw:")))
    if not place:
        return origin.whole(found, metadata=metadata)
    name = origin.record_name(str(place))
    return with_paragraphs(
        origin.document(metadata.get("message_id"), name, line=line, metadata=metadata), found
    )


def _metadata(message: EmailMessage) -> dict[str, Any]:
    """Addresses are kept as written: the parser of addresses fails on many that people have."""
    raw = {
        name.lower(): decode(value.encode(errors="surrogateescape"), None)
        for name, value in message.raw_items()
    }
    values: dict[str, Any] = {
        name: str(email.policy.default.header_factory("text", " ".join(raw[name].split())))
        for name in _HEADERS
        if name in raw
    }
    values["date"] = mail_date(values.get("date", ""))
    return header(values | {"message_id": raw.get("message-id", "").strip("<> \t\n")})


def _body(part: Any, *, reply: bool) -> list[str]:
    """Of alternatives, the first that has text, which is the plainest. Attachments are not read."""
    if part.is_attachment() or part.get_content_type() == "message/delivery-status":
        return []
    if part.is_multipart():
        inner = (_body(child, reply=reply) for child in part.get_payload())
        if part.get_content_subtype() == "alternative":
            return next(filter(None, inner), [])
        return [text for found in inner for text in found]
    # A multipart whose boundary is missing is read as text.
    if (
        part.get_content_type() not in ("text/plain", "text/html")
        and part.get_content_maintype() != "multipart"
    ):
        return []
    text = decode(part.get_payload(decode=True), part.get_content_charset()).replace("\r\n", "\n")
    if part.get_content_subtype() == "html":
        page = LexborHTMLParser(text)
        remove(page.css(_QUOTED_HTML) if reply else [])
        text = "\n\n".join(rendered(page.body))
    elif str(part.get_param("format")).lower() == "flowed":  # a space at a line's end joins it to the next
        gap = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(r"(?<!^--) \n(?![>\n])", gap, text, flags=re.MULTILINE)
    text = _ANSWERED.split(text, maxsplit=1)[0] if reply else text
    return plain_paragraphs(_SIGNATURE.sub("", _QUOTE.sub("\n", text + "\n")))
