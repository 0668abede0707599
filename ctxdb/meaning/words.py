"""From what a user types to a word of the corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.notes import note
from ctxdb.parse.words import POS_NAMES, fold
from ctxdb.rows import Rows

_POS_SPELLINGS = {name: letter for letter, name in POS_NAMES.items()} | {"adj": "a", "adv": "r", "j": "a"}
MINOR_READING = 0.02  # a part of speech with less of a spelling's uses is not worth a note


@dataclass(frozen=True)
class Known:
    """A word of the corpus."""

    id: int
    word: str
    pos: str
    count: int

    def __str__(self) -> str:
        return f"the {POS_NAMES[self.pos]} {self.word!r}"


def spelling_of(typed: str) -> str:
    return fold(" ".join(typed.replace("\0", "").split()))


def pos_letter(pos: str | None) -> str | None:
    if pos is None:
        return None
    letter = _POS_SPELLINGS.get(pos.lower(), pos.lower())
    if letter not in POS_NAMES:
        choices = ", ".join(f"{letter} ({name})" for letter, name in POS_NAMES.items())
        raise UsageError(f"{pos!r} is no part of speech; choose from {choices}.")
    return letter


def check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise UsageError(f"--top must be 1 or more, not {top}.")


def check_choice(option: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise UsageError(f"--{option} cannot be {value!r}; choose from {', '.join(choices)}.")


def readings(store: Store, typed: str) -> list[Known]:
    """The words that a spelling may stand for, likeliest first."""
    return store.rows(Known, "queries/words.readings", spelling=spelling_of(typed))


def find_word(store: Store, typed: str, pos: str | None = None, *, relations: Sequence[str] = ()) -> Known:
    """The word that the user means. Without `pos`, the relations that it stands in decide, else frequency."""
    letter, found = pos_letter(pos), readings(store, typed)
    if not found:
        raise NotFoundError(unknown_word(store, typed))
    if letter:
        if chosen := next((word for word in found if word.pos == letter), None):
            return chosen
        others = " and ".join(str(word) for word in found[:3])
        raise NotFoundError(f"Corpus {store.name!r} has no {POS_NAMES[letter]} {typed!r}, only {others}.")
    if relations and len(found) > 1:
        chosen_id = store.value(
            "queries/words.in_relation", spelling=spelling_of(typed), relation=relations[0]
        )
        return next((word for word in found if word.id == chosen_id), found[0])
    most = found[0].count
    if found[0].pos == "f":  # whoever asks about "be" or "have" means the verb, not the auxiliary
        found.sort(key=lambda word: word.pos != "v" or word.count < MINOR_READING * most)
    if any(word.pos != found[0].pos and word.count > MINOR_READING * found[0].count for word in found):
        note(f"Taking {typed!r} as {found[0]}; --pos chooses another.")
    return found[0]


def unknown_word(store: Store, typed: str) -> str:
    from rapidfuzz import distance, process

    spelling = spelling_of(typed)[:100]
    words = store.column("queries/words.alike", spelling=spelling)  # commonest first, which settles ties
    edits = 1 + (len(spelling) > 4)
    found = process.extract(spelling, words, scorer=distance.OSA.distance, score_cutoff=edits, limit=4)
    nearest = [word for word, _, _ in found]
    advice = f" The nearest spellings are {', '.join(nearest)}." if nearest else ""
    return f"{typed[:100]!r} does not occur in corpus {store.name!r}.{advice}"


def too_little(word: Known) -> str:
    return f"No word is clearly like {word}: the corpus has too little to go on (count {word.count:,})."


@question
def complete(store: Store, /, prefix: str, *, top: int = 10) -> Rows[Known]:
    """The commonest words that start with `prefix`."""
    check_top(top)
    return store.rows(Known, "queries/words.complete", prefix=spelling_of(prefix), top=top)
