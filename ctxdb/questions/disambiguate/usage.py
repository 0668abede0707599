"""How a word is used in a sentence, for comparing the text with WordNet's examples."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ctxdb import lexicon
from ctxdb.core.parsing import model_of
from ctxdb.core.passage import Passage, passage_of
from ctxdb.db.store import Store
from ctxdb.parse.parser import load_parser
from ctxdb.parse.words import fold

_ANYWHERE = {"aux", "mark", "conj", "cc", "advcl", "advmod", "subj"}  # these go with any sense


class Usage(NamedTuple):
    links: list[tuple[str, str]]  # a relation and a word
    shape: set[str]  # its complements, its inflection, and the function words beside it


def usage_of(passage: Passage, head: int, places: Sequence[int]) -> Usage:
    tokens, token = passage.tokens, passage.tokens[head]
    links = [(relation, tokens[other].key) for relation, other in passage.links(head) if other not in places]
    shape = {name for name, _ in links if name.startswith("pp_") or not name.endswith("_of")} - _ANYWHERE
    shape.add("verb" if token.pos == "v" else token.tag)
    beside = {"after": places[-1] + 1} | ({} if token.pos == "v" else {"before": places[0] - 1})
    for side, place in beside.items():
        if place in passage.sentence_of(head) and tokens[place].pos == "f":
            shape.add(f"{side} {tokens[place].word}")
    return Usage(links, shape)


def example_uses(store: Store, synsets: Sequence[int]) -> list[list[Usage]]:
    """For each synset, how its examples use its words."""
    known: dict[int, list[Usage]] = store.cache.setdefault(Usage, {})
    new = [lexicon.load().synset(synset) for synset in dict.fromkeys(synsets) if synset not in known]
    found: dict[int, list[Usage]] = {synset.id: [] for synset in new}
    if examples := [(synset, text.strip()) for synset in new for text in synset.examples if text.strip()]:
        texts = [text for _, text in examples]
        passage = passage_of(store, load_parser(model_of(store)).parse(texts), texts)
        ends = list(accumulate(len(text) + 2 for text in texts))
        for place, token in enumerate(passage.tokens):
            synset, _ = examples[bisect_right(ends, token.start)]
            heads = {fold(lemma).split()[0 if synset.pos == "v" else -1] for lemma in synset.lemmas}
            if heads & {(token.word or "").partition(" ")[0], fold(token.form)}:
                found[synset.id].append(usage_of(passage, place, [place]))
    known |= found
    return [known[synset] for synset in synsets]
