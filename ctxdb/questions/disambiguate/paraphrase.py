"""Thater, Fürstenau and Pinkal's method: a sense scores the mean of its two best paraphrases in context."""

import numpy as np
from numpy.typing import NDArray

from ctxdb import lexicon
from ctxdb.core.passage import Passage, Use
from ctxdb.db.store import Store
from ctxdb.lexicon import Sense
from ctxdb.questions.disambiguate.mentions import Mention


def paraphrases_of(sense: Sense) -> set[str]:
    """The single words of its synset and of its direct hypernyms, hyponyms and similar-to synsets."""
    wordnet = lexicon.load()
    synsets = [sense.synset, *wordnet.linked(sense.synset, "hypernym", "hyponym", "similar_to")]
    words = {lemma.lower() for synset in synsets for lemma in wordnet.synset(synset).lemmas}
    return {word for word in words if " " not in word and word != sense.lemma}


def paraphrase_shares(store: Store, passage: Passage, mention: Mention) -> NDArray[np.float64] | None:
    """The senses' scores, scaled to sum to 1; None where the method abstains."""
    if len(mention.senses) == 1:
        return np.ones(1)
    paraphrases = [paraphrases_of(sense) for sense in mention.senses]
    if not all(paraphrases):
        return None
    head = mention.head(passage)
    agrees = passage.tokens[head].pos == mention.pos or (passage.tokens[head].pos, mention.pos) == ("p", "n")
    found = store.run(
        "queries/disambiguation.paraphrase_scores",
        word=mention.lemma,
        pos=mention.pos,
        context=Use(passage, (head,)).context() if agrees else [],
        candidates=sorted(set().union(*paraphrases)),
    )
    score = dict(found.fetchall())
    scores = np.array([np.mean(sorted(score.get(word, 0) for word in words)[-2:]) for words in paraphrases])
    return scores / scores.sum() if scores.sum() > 0 else None
