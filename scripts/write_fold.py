"""Write sql/ask/15_fold.sql from the Unicode tables of this Python, which should be the oldest supported."""

import sys
import textwrap
import unicodedata
from itertools import groupby

from ctxdb.db.files import SQL

TEMPLATE = """\
-- What ctxdb.parse.words.fold does: Unicode's lower case, then NFC and a straight apostrophe.
-- PostgreSQL's own lower() follows the locale, and under "C" it knows only ASCII.
-- Written by scripts/write_fold.py, from Unicode {version}.
CREATE OR REPLACE FUNCTION folded_spelling(typed text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    spelling text COLLATE "C" := typed;
    capitals CONSTANT text :={capitals};
    smalls CONSTANT text :={smalls};
    cased CONSTANT text :={cased};
    ignorable CONSTANT text :={ignorable};
BEGIN
    IF octet_length(spelling) = length(spelling) THEN
        RETURN lower(spelling);
    END IF;
    -- A sigma is final after a cased letter and before none, whatever marks stand between.
    IF strpos(spelling, 'Σ') > 0 THEN
        spelling := regexp_replace(
            spelling, format('(?<=[%1$s][%2$s]*)Σ(?![%2$s]*[%1$s])', cased, ignorable), 'ς', 'g');
    END IF;
    spelling := replace(spelling, 'İ', E'i\\u0307');  -- the one capital that becomes two characters
    RETURN replace(normalize(translate(spelling, capitals, smalls), NFC), '’', '''');
END $$;
"""


def escaped(character: str) -> str:
    """Letters stand as they are, unless an editor might normalise them or set them right to left."""
    plain = unicodedata.is_normalized("NFKC", character) and unicodedata.bidirectional(character) == "L"
    if character.isalpha() and plain and ord(character) <= 0xFFFF:
        return character
    return f"\\u{ord(character):04X}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08X}"


def literal(pieces: list[str]) -> str:
    """PostgreSQL joins string constants that only a line break parts."""
    lines = [""]
    for piece in pieces:
        if len(lines[-1] + piece) > 100:
            lines.append("")
        lines[-1] += piece
    return "\n" + textwrap.indent("E" + "\n".join(f"'{line}'" for line in lines), " " * 8)


def ranges(characters: list[str]) -> list[str]:
    """The inside of a regular expression's brackets."""
    runs = groupby(enumerate(characters), lambda numbered: ord(numbered[1]) - numbered[0])
    spans = ([character for _, character in run] for _, run in runs)
    return [escaped(span[0]) + (f"-{escaped(span[-1])}" if len(span) > 1 else "") for span in spans]


def main() -> None:
    everything = [chr(code) for code in range(sys.maxunicode + 1)]
    capitals = [each for each in everything if each.lower() != each and len(each.lower()) == 1]
    # Python does not tell these two properties, but what it makes of a sigma shows them.
    cased = [each for each in everything if f"{each}Σ".lower().endswith("ς")]
    ignorable = sorted({each for each in everything if f"a{each}Σ".lower().endswith("ς")} - set(cased))
    text = TEMPLATE.format(
        version=unicodedata.unidata_version,
        capitals=literal([escaped(each) for each in capitals]),
        smalls=literal([escaped(each.lower()) for each in capitals]),
        cased=literal(ranges(cased)),
        ignorable=literal(ranges(ignorable)),
    )
    (SQL / "ask" / "15_fold.sql").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
