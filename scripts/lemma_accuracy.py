"""How often a treebank's nouns, verbs and adjectives are counted under another lemma than its own.

    python scripts/lemma_accuracy.py en_ewt-ud-dev.conllu

The parser gets the treebank's tokens, and the file is the whole corpus. The rules were chosen on the
documents of even number, so the others give the figure to report.
"""

import sys
from itertools import accumulate, starmap
from pathlib import Path

import conllu

from ctxdb.language import ENGLISH
from ctxdb.language.english.lexicon import english_words
from ctxdb.parse.lemmas import count_uses, decide, mended
from ctxdb.parse.names import kinds_of
from ctxdb.parse.parsed import Lexeme
from ctxdb.parse.parser import load_parser
from ctxdb.parse.words import fold


def tagged(sentences: list[list[str]]) -> dict[str, list[Lexeme]]:
    """Each token's lexeme, as the parser gives it and as a build counts it."""
    starts = ([0, *accumulate(len(form) + 1 for form in forms[:-1])] for forms in sentences)
    parsed = load_parser().parse_tokens(list(zip(map(" ".join, sentences), sentences, starts, strict=True)))
    lexemes, lengths, ids = parsed.lexemes, parsed.lengths, parsed.lexeme_ids
    mends = decide(ENGLISH, lexemes, count_uses(kinds_of(lexemes), lengths, ids))
    listed = [mends.get(index) for index in range(len(lexemes))]
    checked, checked_ids = mended(lexemes, listed, parsed.labels, lengths, ids, parsed.label_ids)
    return {"parser": [lexemes[each] for each in ids], "mended": [checked[each] for each in checked_ids]}


def is_misspelt(token: conllu.Token) -> bool:
    """The treebank gives a typo or an abbreviation the lemma of the word that was meant."""
    return not {"Typo", "Abbr"}.isdisjoint(token["feats"] or ())


def is_invented(lexeme: Lexeme, token: conllu.Token) -> bool:
    lemma = fold(lexeme.lemma)
    return lemma != fold(lexeme.form) and lemma not in english_words() and not is_misspelt(token)


SUBSETS = (
    lambda lexeme, token: True,
    lambda lexeme, token: not is_misspelt(token),
    lambda lexeme, token: lexeme.pos == token["upos"],
)


def main(path: Path) -> None:
    sentences = [
        each.filter(id=lambda id: isinstance(id, int)) for each in conllu.parse(path.read_text("utf-8"))
    ]
    documents = accumulate("newdoc id" in each.metadata for each in sentences)
    gold = [(number % 2, token) for number, each in zip(documents, sentences, strict=True) for token in each]
    found = tagged([[token["form"] for token in each] for each in sentences])
    print("documents", "lemmas", "tokens", "wrong", "without typos", "if tagged right", "non-words", sep="\t")
    for parity, part in enumerate(("even", "odd")):
        for name, lexemes in found.items():
            pairs = [
                (lexeme, token)
                for lexeme, (its_parity, token) in zip(lexemes, gold, strict=True)
                if its_parity == parity and token["upos"] in ("NOUN", "VERB", "ADJ")
            ]
            wrong = [(lexeme, token) for lexeme, token in pairs if fold(lexeme.lemma) != fold(token["lemma"])]
            shares = [f"{sum(starmap(kept, wrong)) / sum(starmap(kept, pairs)):.2%}" for kept in SUBSETS]
            print(part, name, len(pairs), *shares, sum(is_invented(*pair) for pair in wrong), sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
