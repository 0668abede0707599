"""A headword in a context: from options, from the user's sentence, or as a part or a sense uses it."""

from dataclasses import dataclass, replace

from ctxdb.core.context import ContextOptions, as_governed, entries, relations_in, unknown_context
from ctxdb.core.dictionary import as_parsed, overruling, without_article
from ctxdb.core.headword import Headword, readings, resolve
from ctxdb.core.locator import Lemmas, locate, occurrences
from ctxdb.core.parsing import language_in
from ctxdb.core.part import Part, described, part_where
from ctxdb.core.passage import Passage, Use, read_passage
from ctxdb.core.selection import uses_of
from ctxdb.core.uses import Uses
from ctxdb.core.words import pos_letter, spelling_of, word_named, words_spelled
from ctxdb.db.store import Store
from ctxdb.db.where import Where
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.notes import note


@dataclass(frozen=True)
class Target:
    headword: Headword
    context: list[str]
    use: Use | None = None  # in the user's sentence
    part: Part | None = None
    uses: Uses | None = None  # of a phrase, a part or a sense, which the built tables do not describe

    @property
    def agrees(self) -> bool:
        """False where the parse gives the token another part of speech."""
        parsed, known = self.use and self.use.token.pos, self.headword.head.pos
        return parsed in (None, known) or {parsed, known} == {"n", "p"}

    @classmethod
    def of_use(cls, headword: Headword, use: Use) -> "Target":
        context = as_governed(use.context(nearby=True), headword.phrase, headword.word)
        return cls(headword, context, use, uses=headword.phrase)


def find_target(
    store: Store,
    typed: str,
    *,
    pos: str | None = None,
    sentence: str | None = None,
    at: int | None = None,
    where: Where = None,
    sense: int | None = None,
    context: ContextOptions | None = None,
    beyond: bool = False,
) -> Target:
    """With `beyond`, it may be a word that the corpus lacks, which then has a count of 0."""
    given = entries(store, context or {})
    if sentence is None and at is not None:
        raise UsageError("--at is an offset into --sentence, which is missing.")
    for message in unknown_context(store, given):
        note(message)
    use = None if sentence is None else use_in(store, read_passage(store, sentence), typed, pos, at)
    letter, relations = pos_letter(pos), relations_in(given)
    if beyond and use:
        use, typed = without_article(store, use, typed)
    headword = overruling(store, typed, letter, use, relations) if beyond else None
    if use is None:
        headword = headword or resolve(store, typed, pos, relations=relations)
        target = Target(headword, [], uses=headword.phrase)
    else:
        try:
            headword = headword or _headword_of(store, use, typed, letter)
        except NotFoundError:
            if not beyond:
                raise
            headword = as_parsed(use, letter)
        target = Target.of_use(headword, use)
    given = as_governed(given, target.uses, target.headword.word)
    target = replace(target, context=[*given, *target.context])
    return narrowed(store, target, where, sense)


def narrowed(store: Store, target: Target, where: Where, sense: int | None) -> Target:
    part = part_where(store, where)
    if part is None and sense is None:
        return target
    if not target.headword.count:
        raise NotFoundError(f"Corpus {store.name!r} lacks {target.headword}, so no part or sense has it.")
    uses = uses_of(store, target.headword, part, sense)
    if not len(uses):
        which = f"sense {sense} of " if sense else ""
        raise NotFoundError(f"There is no use of {which}{target.headword} in {described(where)}.")
    return replace(target, part=part, uses=uses)


def lemmas_in(store: Store, typed: str) -> Lemmas:
    """By the lexicon; for what the user typed, by the corpus too."""
    language, own = language_in(store), spelling_of(typed).replace("-", " ").split()

    def lemmas(form: str) -> list[str]:
        if form == language.grammar.anyones:
            return [*language.grammar.possessives]
        seen = words_spelled(store, form) if form in own else []
        return [lemma for lemma, pos in language.lemmas(form) if language.knows(lemma, pos)] + [
            word.word for word in seen
        ]

    return lemmas


def use_in(store: Store, passage: Passage, typed: str, pos: str | None, at: int | None) -> Use:
    """With `at`, one word may be any token: the user knows better than the parser what it is a form of."""
    lemmas = lemmas_in(store, typed)
    if at is not None and " " not in spelling_of(typed):
        index = passage.index_at(at)
        return next(iter(occurrences(passage, typed, lemmas, index)), Use.of_token(passage, index))
    return locate(passage, typed, lemmas, at=at, pos=pos_letter(pos))


def _headword_of(store: Store, use: Use, typed: str, pos: str | None) -> Headword:
    """The reading of what was typed that the parse bears out."""
    token, found = use.token, readings(store, typed)
    wanted = pos or token.pos
    if found and found[0].phrase is not None and all(word.word != token.word for word in found[1:]):
        return resolve(store, typed, pos) if pos else found[0]
    fitting = [word for word in found if word.pos == wanted]
    word = next((word for word in fitting if word.word == token.word), fitting[0] if fitting else None)
    verb, _, particle = (token.word or "").partition(" ")
    parsed = word_named(store, token.word or "", token.pos) if wanted == token.pos else None
    if parsed and particle and (word is None or word.word == verb):  # "give", in "gave it up"
        return Headword.of(parsed)
    if parsed and not found and spelling_of(typed) == spelling_of(token.form):  # a form that the corpus lacks
        return Headword.of(parsed)
    return word or resolve(store, typed, pos)
