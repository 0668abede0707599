"""Parses written by hand: `form/lemma/UPOS/head/label` for each token."""

from ctxdb.core.passage import Passage
from ctxdb.ingest.batches import parse_units
from ctxdb.parse.edges import analyse
from ctxdb.parse.relations import UNCOUNTED
from ctxdb.read import GivenToken, Sentence


def conllu(*sentences):
    blocks = []
    for sentence in sentences:
        fields = (token.split("/") for token in sentence.split())
        blocks += [
            f"{i}\t{f}\t{lemma}\t{pos}\t_\t_\t{h}\t{label}\t_\t_\n"
            for i, (f, lemma, pos, h, label) in enumerate(fields, 1)
        ]
        blocks.append("\n")
    return "".join(blocks)


def clause(verb, thing, adjective=None):
    """ "charge high tax" """
    if adjective:
        return f"{verb}/{verb}/VERB/0/root {adjective}/{adjective}/ADJ/3/amod {thing}/{thing}/NOUN/1/obj"
    return f"{verb}/{verb}/VERB/0/root {thing}/{thing}/NOUN/1/obj"


def ingest(corpus, folder, sentences, **settings):
    path = folder / f"{corpus.name}.conllu"
    path.write_text(conllu(*sentences), encoding="utf-8")
    corpus.ingest(path, build=False)
    corpus.build(**settings)
    return corpus


def passage(*sentences):
    given = []
    for sentence in sentences:
        tokens, start = [], 0
        for form, lemma, pos, head, label in (token.split("/") for token in sentence.split()):
            tokens.append(GivenToken(form, start, lemma, pos, head=int(head), label=label))
            start += len(form) + 1
        given.append(Sentence(" ".join(token.form for token in tokens), tokens))
    parsed = parse_units("", "given", given)[1]
    arrays = (parsed.lengths, parsed.lexeme_ids, parsed.heads, parsed.label_ids)
    return Passage.of(parsed, analyse(parsed.lexemes, parsed.labels, *arrays), [s.text for s in given], None)


def edges(*sentences):
    tokens = passage(*sentences).tokens
    linked = (t for t in tokens if t.relation not in UNCOUNTED and t.word and tokens[t.head].word)
    return sorted(f"{tokens[t.head].word} {t.relation} {t.word}" for t in linked)
