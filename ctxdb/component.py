"""A spaCy pipeline component that puts paraphrases and WordNet senses on tokens.

    nlp.add_pipe("ctxdb", config={"corpus": "main"})

A token keeps its answers as one string of JSON, which every way of saving a `Doc` gives back unchanged;
`token._.paraphrases` and `token._.sense` read it.
"""

import json
import os
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token

from ctxdb.core.dictionary import lacking
from ctxdb.core.headword import Headword
from ctxdb.core.passage import Passage, Use, passage_of
from ctxdb.core.target import Target
from ctxdb.core.words import word_named
from ctxdb.corpus import COMMANDS
from ctxdb.db.state import asking
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.notes import collect_notes
from ctxdb.output import to_json
from ctxdb.parse.stock import from_docs
from ctxdb.parse.words import CONTENT
from ctxdb.questions.disambiguate import disambiguate_passage
from ctxdb.questions.query import Paraphrase
from ctxdb.questions.query.methods import Method, chosen_method, paraphrases_of
from ctxdb.rows import Record, Rows, as_dict

KEPT = "ctxdb"


def _kept(token: Token) -> dict[str, Any]:
    return json.loads(token._.get(KEPT) or "{}")


def _paraphrases(token: Token) -> Rows[Record]:
    rows = map(Record, _kept(token).get("paraphrases", ()))
    return Rows(Record, rows, columns=Rows(Paraphrase).columns)


def _sense(token: Token) -> Record | None:
    return Record(sense) if (sense := _kept(token).get("sense")) else None


Token.set_extension(KEPT, default=None, force=True)
Token.set_extension("paraphrases", getter=_paraphrases, force=True)
Token.set_extension("sense", getter=_sense, force=True)


@dataclass
class Annotator:
    """It goes after the parser and the lemmatizer, whose analysis it uses."""

    url: str | None
    corpus: str | None
    method: Method
    top: int
    paraphrases: bool
    senses: bool

    def __post_init__(self) -> None:
        COMMANDS["query"].checked([""], {"method": self.method, "top": self.top})
        self._without_encoders = False  # once blend stands in it stays, so that there is one note
        self._stores: dict[int, Store] = {}  # by process: `nlp.pipe` forks, and a connection cannot be shared

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_stores": {}}

    def __call__(self, doc: Doc) -> Doc:
        if not doc.text.strip():
            return doc
        if not all(map(doc.has_annotation, ("DEP", "POS", "LEMMA"))):
            raise UsageError(
                "The ctxdb component needs parts of speech, lemmas and dependencies. "
                "Add it last, to a pipeline that has a tagger, a lemmatizer and a parser."
            )
        if os.getpid() not in self._stores:
            self._stores[os.getpid()] = Store(self.url, corpus=self.corpus)
        store = self._stores[os.getpid()]
        found: dict[int, dict[str, Any]] = defaultdict(dict)  # by character offset
        if self.paraphrases and not self._without_encoders:
            with asking(store):
                self._without_encoders = chosen_method(store, self.method) != self.method
        with asking(store), collect_notes():  # a note on each token would drown the user's own output
            passage = passage_of(store, from_docs([doc]), [doc.text])
            for index, token in enumerate(passage.tokens):
                if self.paraphrases and token.pos in CONTENT:
                    found[token.start]["paraphrases"] = self._paraphrases(store, passage, index)
            for sense in disambiguate_passage(store, passage) if self.senses else ():
                found[sense.start]["sense"] = as_dict(sense)
        for each in doc:
            if each.idx in found or each._.get(KEPT):
                each._.set(KEPT, to_json(found.get(each.idx, {})))
        return doc

    def _paraphrases(self, store: Store, passage: Passage, index: int) -> list[dict[str, Any]]:
        token, method = passage.tokens[index], "blend" if self._without_encoders else self.method
        word = word_named(store, token.word or "", token.pos)
        if word is None and method != "neural":
            return []
        headword = Headword.of(word) if word else lacking(token.word or "", token.pos or "")
        target = Target.of_use(headword, Use.of_token(passage, index))
        return [as_dict(row) for row in paraphrases_of(store, target, method, top=self.top)]

    def close(self) -> None:
        """Close the connection; the next `Doc` opens another."""
        if store := self._stores.pop(os.getpid(), None):
            store.close()


@Language.factory(
    "ctxdb",
    default_config={
        "url": None,
        "corpus": None,
        "method": "neural",
        "top": 5,
        "paraphrases": True,
        "senses": True,
    },
    requires=["token.pos", "token.lemma", "token.dep", "token.head"],
    assigns=["token._.paraphrases", "token._.sense"],
)
def make_annotator(
    nlp: Language,
    name: str,
    url: str | None,
    corpus: str | None,
    method: Any,
    top: int,
    paraphrases: bool,
    senses: bool,
) -> Annotator:
    return Annotator(url, corpus, method, top, paraphrases, senses)
