"""What a word means here: the words that could stand in its place."""

from typing import Annotated, Unpack

from ctxdb.core.context import ContextOptions
from ctxdb.core.headword import Typed
from ctxdb.core.locator import At, Sentence
from ctxdb.core.part import Where
from ctxdb.core.selection import Sense
from ctxdb.core.target import find_target
from ctxdb.core.words import Pos
from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.parameters import About, Texts, command
from ctxdb.questions.query.counted import Space, Weight, WordNet
from ctxdb.questions.query.methods import Method, chosen_method, paraphrases_of
from ctxdb.questions.query.rows import Explained, Paraphrase
from ctxdb.rows import Rows

__all__ = ["Explained", "Paraphrase", "query"]


@command(
    "query charge --obj tax",
    'query bright --sentence "She was a bright student." --explain',
    "query charge --obj battery --candidates levy,recharge,accuse --method similarity",
)
@question
def query(
    store: Store,
    /,
    word: Typed,
    *,
    pos: Pos = None,
    sentence: Sentence = None,
    at: At = None,
    where: Where = None,
    sense: Sense = None,
    candidates: Annotated[Texts, About("Rank just these, and give them all.", "A,B,C", commas=True)] = None,
    method: Annotated[
        Method | None,
        About("neural (the default), blend, or the paper's none, strict or similarity.", "NAME"),
    ] = None,
    space: Space = "syntax",
    weight: Weight = "pmi",
    wordnet: WordNet = True,
    counts: Annotated[bool, About("Let neural use the corpus's evidence.")] = True,
    explain: Annotated[bool, About("Show the reasons, and a sentence for each.")] = False,
    top: Annotated[int | None, About("How many rows; default: 10.", "N", least=1)] = None,
    **context: Unpack[ContextOptions],
) -> Rows[Paraphrase] | Rows[Explained]:
    """Paraphrases of a word in context, best first.

    The context is a link, such as its object, or a sentence. A space or a weight alone implies the
    method `similarity`.
    """
    if not counts and method not in (None, "neural"):
        raise UsageError(f"--no-counts goes with the method neural: {method} has nothing else to go on.")
    method = chosen_method(store, method, space, weight)
    target = find_target(
        store,
        word,
        pos=pos,
        sentence=sentence,
        at=at,
        where=where,
        sense=sense,
        context=context,
        beyond=method == "neural",
    )
    return paraphrases_of(
        store,
        target,
        method,
        typed=word,
        candidates=candidates,
        space=space,
        weight=weight,
        wordnet=wordnet,
        counts=counts,
        explain=explain,
        top=top,
    )
