"""The words of text that comes after a build: a typed sentence, or a few more documents."""

from collections.abc import Sequence

from ctxdb.db.store import Store
from ctxdb.language import Language, language_of
from ctxdb.parse.edges import Analysis, analyse
from ctxdb.parse.lemmas import Background, Corrections, Counts, Mend, corrected, count_uses, decide, mended
from ctxdb.parse.names import kinds_of
from ctxdb.parse.parsed import Lexeme, Parsed
from ctxdb.parse.words import fold

FILE = "store/mending"


def analyse_as_corpus(store: Store, parsed: Parsed) -> Analysis:
    """Within a question: the words and edges that the built corpus would have for these sentences."""
    uses = count_uses(kinds_of(parsed.lexemes), parsed.lengths, parsed.lexeme_ids)
    mends = follow_build(store, corpus_language(store), parsed.lexemes, uses)
    if "corrections" not in store.cache:
        store.cache["corrections"] = corrections_of(store)
    mends = corrected(enumerate(parsed.lexemes), mends, store.cache["corrections"])
    lexemes, lexeme_ids = mended(
        parsed.lexemes,
        [mends.get(index) for index in range(len(parsed.lexemes))],
        parsed.labels,
        parsed.lengths,
        parsed.lexeme_ids,
        parsed.label_ids,
    )
    return analyse(lexemes, parsed.labels, parsed.lengths, lexeme_ids, parsed.heads, parsed.label_ids)


def corpus_language(store: Store) -> Language:
    """Within a question."""
    if Language not in store.cache:
        store.cache[Language] = language_of(store.value(f"{FILE}.language"))
    return store.cache[Language]


def corrections_of(store: Store) -> Corrections:
    return {(form, pos): lemma for form, pos, lemma in store.run(f"{FILE}.corrections")}


def follow_build(
    store: Store, language: Language, lexemes: Sequence[Lexeme], uses: Counts
) -> dict[int, Mend]:
    """Each lexeme's mend, by its index: the last build's, or else a new one in the light of that build."""
    decided: dict[tuple[str, ...], Mend | None] = {}
    for form, lemma, pos, tag, *mend in store.run(f"{FILE}.decided", forms=list({x.form for x in lexemes})):
        found = None if mend[0] is None else Mend(*mend)
        decided.setdefault((form, lemma, pos, tag), found)
        if pos == "PROPN":  # a name is judged by its spelling, whatever its number
            decided.setdefault((form, pos), found)

    known = [decided.get(x[:4], decided.get((x.form, x.pos), False)) for x in lexemes]
    mends = {index: mend for index, mend in enumerate(known) if isinstance(mend, Mend)}
    if new := [index for index, mend in enumerate(known) if mend is False]:
        unseen = [lexemes[index] for index in new]
        fresh = decide(language, unseen, uses[new], _background(store, language, unseen))
        mends |= {new[place]: mend for place, mend in fresh.items()}
    return mends


def _background(store: Store, language: Language, lexemes: Sequence[Lexeme]) -> Background:
    forms = list({fold(lexeme.form) for lexeme in lexemes})
    background = Background(nouns=dict(store.run(f"{FILE}.nouns", forms=forms).fetchall()))
    words = {*forms, *background.nouns.values(), *(lemma for x in forms for lemma, _ in language.lemmas(x))}
    for word, pos, count in store.run(f"{FILE}.words", words=list(words)):
        background.attested[word, pos] = count
        if pos == "n":
            background.lower[word] = count
    return background
