"""The most that a reader takes. Past a limit, the record or file is refused and the rest is read."""

RECORD = 100_000_000  # characters in one line, table cell or document
TOKEN = 100_000  # characters without a space
SENTENCE = 32_767  # tokens; a position is a smallint
WHOLE_FILE = 2_000_000_000  # bytes, unpacked, of a PDF, Word, ODT, RTF, EPUB or Excel file
NESTING = 100  # levels of a record's fields

# Text compresses some 3 to 20 times, and DEFLATE cannot pass 1,032.
EXPANSION = 500  # bytes unpacked for each byte on disk
FREE_EXPANSION = 120_000_000  # bytes that a file of any size may unpack to
CONTAINERS = 6  # archives and compressions inside one another

# Longer files are cut into several documents, so that memory stays bounded.
PART_CHARACTERS = 10_000_000
PART_SENTENCES = 10_000
