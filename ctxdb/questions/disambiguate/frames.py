"""Whether a verb's complements fit the sentence frames that WordNet lists for a sense."""

from ctxdb import lexicon
from ctxdb.core.passage import Passage
from ctxdb.lexicon import Sense

# WordNet's frames by what follows the verb; 8 is "Somebody ----s something".
_FRAMES = {
    "nothing": {1, 2, 3, 23},
    "preposition": {4, 12, 13, 22, 27},
    "predicate": {6, 7},
    "thing": {8, 11},
    "person": {9, 10},
    "object and predicate": {5, 14},
    "two objects": {14, 15},
    "object and preposition": {15, 16, 17, 18, 19, 20, 21, 30, 31},
    "object and infinitive": {24, 25},
    "clause": {26, 29, 34},
    "infinitive": {28, 32, 35},
    "gerund": {33},
}
_PERSONS = {"i", "me", "you", "he", "him", "she", "her", "we", "us", "who", "whom", "someone", "somebody"}


def _is_person(passage: Passage, place: int) -> bool | None:
    token, wordnet = passage.tokens[place], lexicon.load()
    if token.pos == "n" and (senses := wordnet.senses(token.word or "", "n")):
        kind = wordnet.synset(senses[0].synset).lexname
        return None if kind in ("noun.group", "noun.Tops", "noun.animal") else kind == "noun.person"
    return True if token.word in _PERSONS else None


def frames_seen(passage: Passage, places: tuple[int, ...]) -> set[int]:
    """The frames that the verb in these places could be in."""
    tokens, verb = passage.tokens, places[0]
    below = {
        tokens[i].relation: i for i in passage.sentence_of(verb) if tokens[i].head == verb and i not in places
    }
    # A participle's object, or a relative clause's, stands elsewhere.
    has_object = "obj" in below or (tokens[verb].tag == "VBN" and "aux" not in below)
    has_object |= tokens[verb].relation == "relcl" and tokens[below.get("subj", verb)].tag[:1] in ("N", "P")
    kinds = []
    if "ccomp" in below:
        bare = tokens[below["ccomp"]].tag in ("VB", "VBG", "VBN", "JJ", "NN")
        kinds += ["clause", "object and infinitive", "object and predicate"] if bare else ["clause"]
    elif "xcomp" in below and tokens[below["xcomp"]].pos == "v":
        gerund = tokens[below["xcomp"]].tag == "VBG"
        kinds += ["object and infinitive" if has_object else "gerund" if gerund else "infinitive"]
    elif "xcomp" in below:
        kinds += ["object and predicate" if has_object else "predicate"]
    elif "iobj" in below:
        kinds += ["two objects"]
    else:
        if has_object:
            person = _is_person(passage, below["obj"]) if "obj" in below else None
            kinds += ["thing", "person"] if person is None else ["person" if person else "thing"]
        else:
            kinds += ["nothing"]
        if any(relation.startswith("pp_") for relation in below):
            kinds += ["object and preposition" if has_object else "preposition"]
    return set().union(*(_FRAMES[kind] for kind in kinds))


def frame_fit(sense: Sense, seen: set[int]) -> float:
    """0 if none of the sense's frames is seen, else between 1 and 2 by the share of them that is."""
    frames = lexicon.load().frames(sense.id)
    fitting = len(seen.intersection(frames))
    return 1 + fitting / len(frames) if fitting else 0
