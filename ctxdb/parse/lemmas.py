"""Common words that spaCy's English lemmatizer gets wrong: "taxes" is not the plural of "taxis"."""

# The form, spaCy's lemma and, where it matters, the part of speech, to a dictionary's lemma.
MENDED: dict[tuple[str, ...], str] = {
    ("taxes", "taxis"): "tax",
    ("leaves", "leave", "NOUN"): "leaf",
    ("masses", "masse"): "mass",
    ("lenses", "lense"): "lens",
    ("ashes", "ashe"): "ash",
    ("bases", "basis"): "base",
    ("synapses", "synapsis"): "synapse",
    ("guilders", "guilde"): "guilder",
    ("comics", "comic_strip"): "comic",
    ("singing", "singe"): "sing",
    ("swinging", "swinge"): "swing",
    ("bogged", "bogge"): "bog",
    ("better", "well", "ADJ"): "good",
    ("elder", "eld"): "elder",
    ("eldest", "eld"): "elder",
}
# Nouns that look inflected and are not.
UNINFLECTED = frozenset(
    """
    abdomen athletics auspices bitumen clothes data diabetes dynamics earnings economics electronics ethics
    genetics goods headquarters linguistics logistics lumen mathematics means measles media omen outskirts
    physics politics rabies ramen regimen semantics series species specimen thanks
    """.split()  # noqa: SIM905
)


def mended(form: str, lemma: str, pos: str) -> str:
    """Both are in lower case."""
    if form == lemma or (pos == "NOUN" and form in UNINFLECTED):
        return form
    return MENDED.get((form, lemma)) or MENDED.get((form, lemma, pos)) or lemma
