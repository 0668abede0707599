"""Take the weights and rules out of a spaCy pipeline, in the form that the kernels read."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import NORM, ORTH
from spacy.lang.norm_exceptions import BASE_NORMS
from spacy.language import Language
from spacy.strings import get_string_id
from spacy.symbols import IDS
from spacy.tokenizer import Tokenizer

from ctxdb.parse.arrays.encoder import PIECES, WIDTH
from ctxdb.parse.arrays.simd import LANES
from ctxdb.parse.arrays.transitions import ACTIONS, HIDDEN, MOVES, NONE, SLOTS, TAGS
from ctxdb.parse.stock import name_of

Array = NDArray[Any]

_PIPELINE = ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer"]
_SHAPES = [(96, 3, 576), *[(96, 3, 288)] * 4, (50, 96), (64, 96), (8, 64, 2, 64), (106, 64)]
_FEATURES = ["NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE"]
# The kernel transform of Winograd's F(4, 3), at the points 0, 1, -1, 2, -2 and infinity.
_WINOGRAD = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24


def _layers(nlp: Language, parameter: str) -> list[Any]:
    pipes: list[Any] = [nlp.get_pipe(name) for name in _PIPELINE[:3]]
    return [m for pipe in pipes for m in pipe.model.walk(order="dfs_pre") if parameter in m.param_names]


def fits(nlp: Language) -> bool:
    """Whether the pipeline has the layers and the kinds of rule that the array parser implements."""
    if not name_of(nlp).startswith("en_core_web_sm 3.8.") or nlp.pipe_names != _PIPELINE:
        return False
    parts = nlp.config["components"]
    ruler: Any = nlp.get_pipe("attribute_ruler")
    patterns = [pattern for rule in ruler.patterns for pattern in rule["patterns"]]
    return (
        [layer.get_param("W").shape for layer in _layers(nlp, "W")] == _SHAPES
        and parts["tok2vec"]["model"]["embed"].get("attrs") == _FEATURES
        and parts["lemmatizer"]["mode"] == "rule"
        and isinstance(nlp.tokenizer, Tokenizer)
        and nlp.tokenizer.token_match is None
        and all(len(pattern) <= 2 for pattern in patterns)
        and all(set(token) <= {"LOWER", "TAG", "DEP", "IS_SPACE"} for p in patterns for token in p)
    )


def _panels(matrix: Array) -> Array:
    """(outputs, inputs) as `multiply` reads it: [panel][input][lane]."""
    return matrix.reshape(-1, LANES, matrix.shape[1]).transpose(0, 2, 1).ravel()


def _grouped(maxout: Array) -> Array:
    """(output, piece, ...) with the pieces of each vector of outputs next to each other."""
    return maxout.reshape(-1, LANES, PIECES, maxout[0, 0].size).swapaxes(1, 2).reshape(PIECES * WIDTH, -1)


def _padded(array: Array, rows: int, value: float = 0) -> Array:
    return np.concatenate([array, np.full((rows - len(array), *array.shape[1:]), value)])


def weights(nlp: Language, labels: list[str]) -> dict[str, Array]:
    layers = _layers(nlp, "W")
    mix, *convolutions, tagger, narrow, lower, upper = (m.get_param("W").astype(float) for m in layers)
    mix_bias, *biases, tag_bias, narrow_bias, lower_bias, upper_bias = (m.get_param("b") for m in layers)
    norms = [np.concatenate([m.get_param("G"), m.get_param("b")]) for m in _layers(nlp, "G")]
    tables = _layers(nlp, "E")
    sizes = [len(table.get_param("E")) for table in tables]
    windows = [_grouped(w).reshape(-1, 3, WIDTH) for w in convolutions]
    lower = lower.swapaxes(1, 2).reshape(-1, HIDDEN)
    # The narrowing layer's bias is added once, to the hidden bias, and taken back from empty slots.
    folded = (lower @ narrow_bias).reshape(SLOTS, -1)
    actions = _actions(nlp)
    moves = np.array([MOVES.index(action[0]) for action in actions])
    allowed = np.arange(1 << len(MOVES))[None] >> moves[:, None] & 1
    parts = [(action[2:] or "ROOT").partition("||") for action in actions]
    reals = {
        "tables": np.concatenate([table.get_param("E") for table in tables]),
        "mix": _panels(_grouped(mix)),
        "mix_bias": _grouped(mix_bias),
        "mix_norm": norms[0],
        "convolutions": np.array(
            [_panels(m) for w in windows for m in np.einsum("pt,oti->poi", _WINOGRAD, w)]
        ),
        "biases": np.array([_grouped(bias) for bias in biases]),
        "norms": np.array(norms[1:]),
        "outputs": _panels(np.concatenate([_padded(tagger, TAGS), narrow])),
        "tag_bias": _padded(tag_bias, TAGS, -np.inf),
        "lower": _panels(lower),
        "empty": layers[-2].get_param("pad")[0].swapaxes(1, 2).reshape(SLOTS, -1) - folded,
        "upper": np.concatenate([_padded(upper, ACTIONS).T.ravel(), lower_bias.T.ravel() + folded.sum(0)]),
        "offsets": _padded(np.where(allowed, upper_bias[:, None], -np.inf), ACTIONS, -np.inf).T,
    }
    whole_numbers = {
        "layout": [(t.attrs["seed"], sizes[i], sum(sizes[:i])) for i, t in enumerate(tables)],
        "moves": moves,
        "labelling": [(labels.index(own), labels.index(head) if head else NONE) for own, _, head in parts],
    }
    return {name: array.astype(np.float32).ravel() for name, array in reals.items()} | {
        name: np.array(values, np.int32) for name, values in whole_numbers.items()
    }


def _actions(nlp: Language) -> list[str]:
    parser: Any = nlp.get_pipe("parser")
    return [parser.moves.get_class_name(i) for i in range(parser.moves.n_moves)]


def rules(nlp: Language) -> dict[str, Any]:
    """Everything but the weights, as plain data."""
    pipes: dict[str, Any] = dict(nlp.pipeline)
    tokenizer: Any = nlp.tokenizer
    searches = {
        name: getattr(tokenizer, name)
        for name in ("prefix_search", "suffix_search", "infix_finditer", "url_match")
    }
    plain = Tokenizer(nlp.vocab, **searches)
    specials = {text: tokens for text, tokens in tokenizer.rules.items() if not text.isspace()}
    norms = {get_string_id(form): norm for form, norm in BASE_NORMS.items()}
    norms.update(nlp.vocab.lookups.get_table("lexeme_norm", {}).items())
    lemmas = pipes["lemmatizer"].lookups
    return {
        "name": name_of(nlp),
        "tags": list(pipes["tagger"].labels),
        "labels": sorted({label for a in _actions(nlp) for label in (a[2:] or "ROOT").split("||")}),
        "symbols": dict(IDS),
        "norms": list(norms.items()),
        "patterns": {name: search.__self__.pattern for name, search in searches.items()},
        "specials": {text: [(t[ORTH], t.get(NORM, "")) for t in tokens] for text, tokens in specials.items()},
        "split_specials": [
            [token.text for token in plain(text)]
            for text in specials
            if plain.find_prefix(text) or plain.find_infix(text) or plain.find_suffix(text)
        ],
        "attributes": pipes["attribute_ruler"].patterns,
        "lemmas": {
            pos.upper(): [
                lemmas.get_table(f"lemma_{table}").get(pos, {}) for table in ("index", "exc", "rules")
            ]
            for pos in (name.lower() for name in IDS if name.isupper())
            if any(lemmas.get_table(f"lemma_{table}").get(pos) for table in ("index", "exc", "rules"))
        },
    }
