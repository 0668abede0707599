"""Files, streams and records to documents."""

from ctxdb.read.cleaning import paragraphs
from ctxdb.read.document import Document, GivenToken, Ignored, Problem, ReadOptions, Sentence
from ctxdb.read.files import InputFile, find_files
from ctxdb.read.kinds import KINDS
from ctxdb.read.language import foreign_language
from ctxdb.read.reading import read_file, read_stream
from ctxdb.read.records import read_records

__all__ = [
    "KINDS",
    "Document",
    "GivenToken",
    "Ignored",
    "InputFile",
    "Problem",
    "ReadOptions",
    "Sentence",
    "find_files",
    "foreign_language",
    "paragraphs",
    "read_file",
    "read_records",
    "read_stream",
]
