"""A headword's WordNet entry, made as the build makes those of the corpus's words."""

from typing import Any

import numpy as np
from scipy import sparse

from ctxdb import lexicon
from ctxdb.arrays import unit
from ctxdb.core.dense import vectors
from ctxdb.db.state import built
from ctxdb.db.store import Store
from ctxdb.lexicon.glosses import Glosses, forms_in, with_related
from ctxdb.lexicon.graph import sense_links, side_by_side, stand_ins, wordnet_graph

FILE = "queries/profiles"


def described_entry(store: Store, entry: int) -> dict[str, Any]:
    """Its part of a profile. It links to all of WordNet, and not only to the entries that the build kept."""
    wordnet, graph = lexicon.load(), wordnet_graph()
    senses = np.arange(*wordnet.entry_starts[entry : entry + 2])
    synsets, size = wordnet.sense_synsets[senses], graph.members.shape[1]
    forms = {form for synset in with_related(synsets).tolist() for form in forms_in(wordnet.synset(synset))}
    spellings = store.binary(f"{FILE}.spellings", forms=sorted(forms))
    words = np.unique([0, *(word for _, word, is_function, _ in spellings if not is_function)])
    glosses = Glosses(wordnet, spellings, words, vectors(store, "topic", words), built(store).tokens)

    # Which glosses mention the entry would take a reading of them all, and none is read for a phrase.
    glossed = sparse.csr_array((len(senses), size), dtype=np.float32)
    links = sense_links(synsets, graph.members, glosses.mentions(synsets)[synsets], glossed)
    word_ids, alike = np.zeros(size, np.int32), (links["synonym"] + links["related"]).indices
    for other, word in store.binary(f"{FILE}.entry_words", entries=alike.tolist()):
        word_ids[other] = word
    standing, joined, mentioned = stand_ins(links, word_ids > 0), side_by_side(links), glosses.words(synsets)
    definitions, priors = glosses.definitions(synsets), graph.prior[senses]
    return {
        "entry": entry,
        "definition": unit(priors @ definitions).tolist(),
        "polysemy": len(senses),
        "wordnet_count": int(wordnet.sense_counts[senses].sum()),
        "senses": [
            {
                "prior": float(priors[row]),
                "definition": definitions[row].tolist(),
                "others": (joined[[row]].indices % size).tolist(),
                "kinds": (joined[[row]].indices // size).tolist(),
                "strengths": joined[[row]].data.tolist(),
                "words": word_ids[standing[[row]].indices].tolist(),
                "shares": standing[[row]].data.tolist(),
                "mentioned": mentioned[[row]].indices.tolist(),
            }
            for row in range(len(senses))
        ],
    }
