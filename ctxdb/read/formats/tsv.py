"""Tables with tabs between their cells."""

from functools import partial

from ctxdb.read.formats import csv

read = partial(csv.read, separators="\t,;|")
