"""What the questions need to know of a language to read a phrase that is typed, and to write one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Grammar:
    clitics: tuple[str, ...] = ()  # endings that are tokens of their own
    negations: tuple[tuple[str, str], ...] = ()  # forms that are never anything else, with their lemmas
    determiners: frozenset[str] = frozenset()
    possessives: frozenset[str] = frozenset()
    anyones: str = ""  # how a dictionary writes any possessive
    genitive: str = ""
    infinitive: str = ""  # its marker
    coordinator: str = "+"
    particles: frozenset[str] = frozenset()  # that are seldom anything else after a verb
    before_head: frozenset[str] = frozenset({"subj"})  # the relations whose dependent comes first

    def phrase_of(self, word: str, relation: str, other: str) -> str:
        """A triple's lemmas in the order of speech: "heavy rain", "charge with murder"."""
        if relation.startswith("pp_obj_"):
            word, relation, other = other, f"pp_{relation[7:]}", word
        elif relation.endswith("_of") and not relation.startswith("pp_"):
            word, relation, other = other, relation[:-3], word
        if relation.startswith("pp_"):
            return f"{word} {relation[3:].replace('_', ' ')} {other}"
        if relation in self.before_head:
            return f"{other}{self.genitive * (relation == 'poss')} {word}"
        return f"{word} {self.coordinator} {other}" if relation == "conj" else f"{word} {other}".rstrip()
