"""Relations in plain words, and the order in which a sketch shows them."""

# {} is the word; … is the collocate.
_LEXICAL = {
    "obj": "objects of {}",
    "subj": "subjects of {}",
    "mod": "adjectives with {}",
    "mod_of": "nouns that {} describes",
    "obj_of": "verbs with {} as object",
    "subj_of": "verbs with {} as subject",
    "compound": "nouns before {}",
    "compound_of": "nouns after {}",
    "advmod": "adverbs with {}",
    "advmod_of": "words that {} modifies",
    "iobj": "indirect objects of {}",
    "xcomp": "complements of {}",
    "xcomp_of": "verbs that {} completes",
    "conj": "{} and/or …",
    "conj_of": "… and/or {}",
    "poss": "…'s {}",
    "poss_of": "{}'s …",
}
# These tell of grammar, or link words loosely.
_MINOR = {
    "iobj_of": "verbs with {} as indirect object",
    "ccomp": "clauses that {} takes",
    "ccomp_of": "verbs that take a clause with {}",
    "csubj": "clauses as subject of {}",
    "csubj_of": "words whose subject is a clause with {}",
    "advcl": "adverbial clauses under {}",
    "advcl_of": "main clauses above {}",
    "relcl": "relative clauses on {}",
    "relcl_of": "nouns with {} in a relative clause",
    "acl": "participles and infinitives after {}",
    "acl_of": "nouns that {} follows",
    "appos": "nouns that rename {}",
    "appos_of": "nouns that {} renames",
    "obl": "nouns used as adverbs with {}",
    "obl_of": "words with {} as an adverb",
    "nmod": "other nouns that modify {}",
    "nmod_of": "other words that {} modifies",
    "nummod": "numbers with {}",
    "nummod_of": "nouns counted by {}",
    "det": "determiners with {}",
    "det_of": "nouns that {} determines",
    "aux": "auxiliaries with {}",
    "aux_of": "verbs with {} as auxiliary",
    "cop": "linking verbs before {}",
    "cop_of": "predicates after {}",
    "mark": "words that open a clause with {}",
    "mark_of": "clauses that {} opens",
    "cc": "conjunctions after {}",
    "cc_of": "words that {} joins to others",
    "expl": "dummy subjects of {}",
    "expl_of": "verbs with {} as dummy subject",
    "discourse": "interjections with {}",
    "discourse_of": "words with {} as interjection",
    "parataxis": "asides within a clause with {}",
    "parataxis_of": "clauses with {} as an aside",
    "dep": "other words under {}",
    "dep_of": "other words above {}",
}
_PREDICATES = {"a": "what is {}", "n": "what is a {}"}
_ORDER = {relation: place for place, relation in enumerate([*_LEXICAL, "pp_", *_MINOR])}


def heading(relation: str, word: str, pos: str) -> str:
    quoted = f'"{word}"'
    if relation.startswith("pp_obj_"):
        return f"… {relation[7:].replace('_', ' ')} {quoted}"
    if relation.startswith("pp_"):
        return f"{quoted} {relation[3:].replace('_', ' ')} …"
    template = _PREDICATES.get(pos) if relation == "subj" else None
    template = template or _LEXICAL.get(relation) or _MINOR.get(relation)
    return template.format(quoted) if template else f"{relation} of {quoted}"


def is_minor(relation: str) -> bool:
    return relation in _MINOR


def in_order(names: dict[int, str], totals: dict[int, int]) -> list[tuple[int, str]]:
    """These relations' ids and names as a sketch lists them. Prepositions share one place."""

    def place(key: int) -> int:
        return _ORDER.get("pp_" if names[key].startswith("pp_") else names[key], _ORDER["pp_"])

    return [
        (key, names[key]) for key in sorted(totals, key=lambda key: (place(key), -totals[key], names[key]))
    ]
