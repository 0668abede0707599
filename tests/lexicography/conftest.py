"""A corpus whose figures can be worked out on paper. A token is FORM/LEMMA/UPOS/HEAD/LABEL."""

import pytest


def clause(subject, verb, lemma, noun):
    return (
        f"{subject}s/{subject.lower()}/NOUN/2/nsubj {verb}/{lemma}/VERB/0/root "
        f"{noun}s/{noun}/NOUN/2/obj ././PUNCT/2/punct"
    )


DOCUMENTS = {
    "money": [
        clause("Bank", "charge", "charge", "fee"),
        clause("Shop", "charged", "charge", "fee"),
        clause("Bank", "charge", "charge", "toll"),
        clause("Bank", "pay", "pay", "fee"),
        clause("Driver", "pay", "pay", "fine"),
        "Fees/fee/NOUN/3/nsubj:pass were/be/AUX/3/aux:pass CHARGED/charge/VERB/0/root ././PUNCT/3/punct",
    ],
    "other": [
        clause("Driver", "charge", "charge", "car"),
        "Émile/Émile/PROPN/3/nsubj:pass was/be/AUX/3/aux:pass charged/charge/VERB/0/root "
        "with/with/ADP/5/case fraud/fraud/NOUN/3/obl ././PUNCT/3/punct",
        "Bulls/bull/NOUN/2/nsubj charge/charge/VERB/0/root and/and/CCONJ/4/cc charge/charge/VERB/2/conj",
        "Critics/critic/NOUN/2/nsubj charge/charge/VERB/0/root banks/bank/NOUN/4/nsubj lie/lie/VERB/2/ccomp",
        "Cars/car/NOUN/2/nsubj charged/charge/VERB/0/root up/up/ADP/2/compound:prt ././PUNCT/2/punct",
    ],
}


def conllu(sentences):
    lines = []
    for sentence in sentences:
        tokens = [token.split("/") for token in sentence.split()]
        for number, (form, lemma, pos, head, label) in enumerate(tokens, 1):
            glued = "SpaceAfter=No" if number < len(tokens) and tokens[number][2] == "PUNCT" else "_"
            lines.append("\t".join([str(number), form, lemma, pos, "_", "_", head, label, "_", glued]))
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="session")
def made(new_corpus, tmp_path_factory):
    """Builds a corpus with a file NAME.conllu for each list of sentences."""

    def make(**documents):
        folder = tmp_path_factory.mktemp("lexicon")
        for name, sentences in documents.items():
            (folder / f"{name}.conllu").write_text(conllu(sentences), encoding="utf-8")
        corpus = new_corpus()
        corpus.ingest([folder], workers=1)
        return corpus

    return make


@pytest.fixture(scope="session")
def small(made):
    return made(**DOCUMENTS)


@pytest.fixture(scope="session")
def money(made):
    return made(money=DOCUMENTS["money"])
