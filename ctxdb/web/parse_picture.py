"""Where the words and arcs of a parse go."""

from dataclasses import dataclass

from ctxdb.core.passage import NEARBY, Passage
from ctxdb.parse.words import POS_NAMES

LETTER, LABEL_LETTER, GAP, STEP = 9.0, 6.5, 22, 24  # pixels
LONGEST_FORM = 24  # characters


@dataclass(frozen=True)
class Placed:
    form: str
    pos: str
    x: float
    role: str  # target, context, or nothing


@dataclass(frozen=True)
class Arc:
    relation: str
    start: float  # at the head
    end: float
    rise: int
    is_context: bool


@dataclass(frozen=True)
class Parse:
    words: list[Placed]
    arcs: list[Arc]
    width: float
    height: int  # of the arcs


def draw_parse(passage: Passage, index: int) -> Parse:
    """The tokens near `index` in its sentence, with the links that make its context marked."""
    tokens = passage.tokens
    near = [place for place in passage.sentence_of(index) if abs(place - index) <= NEARBY]
    linked = {other for _, other in passage.links(index)}
    words: dict[int, Placed] = {}
    width = 0.0
    for place in near:
        token = tokens[place]
        form = token.form if len(token.form) <= LONGEST_FORM else token.form[: LONGEST_FORM - 1] + "…"
        pos = POS_NAMES[token.pos] if token.pos and token.pos not in "fx" else ""
        label = token.relation if token.word else ""
        room = max(len(form) * LETTER, len(pos) * LABEL_LETTER, len(label) * LABEL_LETTER + GAP / 2) + GAP
        role = "target" if place == index else "context" if place in linked else ""
        words[place] = Placed(form, pos, width + room / 2, role)
        width += room

    edges = [(head, place) for place in near if (head := tokens[place].head) in words and tokens[place].word]
    levels = dict.fromkeys(near, 0)  # of the highest arc over the gap after each token
    arcs = []
    for head, place in sorted(edges, key=lambda edge: abs(edge[0] - edge[1])):
        gaps = range(min(head, place), max(head, place))
        level = 1 + max(levels[gap] for gap in gaps)
        levels.update(dict.fromkeys(gaps, level))
        # Arcs leave a word beside the one that arrives, the higher ones nearer to it.
        start = words[head].x + max(14 - 3 * level, 4) * (1 if place > head else -1)
        is_context = index in (head, place) and not linked.isdisjoint((head, place))
        arcs.append(Arc(tokens[place].relation, start, words[place].x, level * STEP, is_context))
    return Parse(list(words.values()), arcs, width, max(levels.values()) * STEP + 16)
