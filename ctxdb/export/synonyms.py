"""Synonym rules for Solr, Elasticsearch and OpenSearch.

A corpus alone puts "monday" beside "tuesday", and WordNet alone "car" beside "gondola". A rule needs both:
each word is among the other's nearest here, and WordNet gives the two the same main sense.
"""

import re
from collections.abc import Sequence
from typing import BinaryIO

from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.export.request import Request
from ctxdb.lexicon.kinship import opposed, sense_shares
from ctxdb.notes import note

NEAREST = 20
POS_SHARE = 0.75  # of a spelling's uses
SENSE_SHARE = 0.55  # of each word's uses, in the senses that the two have in common


@question
def write(store: Store, /, file: BinaryIO, request: Request) -> int:
    found = store.run("queries/export.nearest", nearest=NEAREST, share=POS_SHARE, min_count=request.min_count)
    words = {id: (word, pos, nearest) for id, word, pos, nearest in found}
    count = 0
    for id, (word, pos, nearest) in words.items():
        mutual = (words[other] for other in nearest if other in words and id in words[other][2])
        if same := [
            other for other, other_pos, _ in mutual if other_pos == pos and synonymous(word, other, pos)
        ]:
            file.write(rule(word, same[: request.top]).encode())
            count += 1
    if not count:
        note("The corpus bears out no synonyms, so the export is empty. More text will find some.")
    return count


def synonymous(word: str, other: str, pos: str) -> bool:
    first, second = sense_shares(word, pos), sense_shares(other, pos)
    common = first.keys() & second.keys()
    least = min(sum(shares[synset] for synset in common) for shares in (first, second))
    return least >= SENSE_SHARE and not opposed(word, other, pos)


def rule(word: str, others: Sequence[str]) -> str:
    """A one-way rule that keeps the word, so that two rules never chain."""
    terms = [re.sub(r"[\\,=#]", r"\\\g<0>", " ".join(term.split())) for term in (word, *others)]
    return f"{terms[0]} => {', '.join(terms)}\n"
