"""One set of relation names for spaCy's English labels and for Universal Dependencies."""

from collections.abc import Iterable
from functools import lru_cache

# Labels that are not listed keep their own name, without a subtype.
_RENAMED = {
    "subj": "nsubj",
    "obj": "dobj nsubjpass nsubj:pass",
    "mod": "amod",
    "advmod": "neg quantmod",
    "aux": "auxpass",
    "csubj": "csubjpass",
    "det": "predet",
    "poss": "nmod:poss det:poss",
    "relcl": "acl:relcl",
    "iobj": "dative",
    "prt": "compound:prt",
    "cc": "preconj",
    "discourse": "intj",
    "xcomp": "oprd",
    "obl": "npadvmod nmod:npmod nmod:tmod nmod:unmarked",
    "flat": "name",
    "fixed": "mwe",
    "by": "obl:agent nmod:agent",
    "dep": "_ meta",
}
_NAMES = {label: name for name, labels in _RENAMED.items() for label in labels.split()}
_SPACY_ONLY = {"ROOT", "prep", "pobj", "attr", "acomp", "poss", "prt", "npadvmod"}

# These tokens stay in the tree, but give no triple.
UNCOUNTED = ("root", "punct", "case", "prt")
_COMMON = [
    "subj",
    "obj",
    "iobj",
    "mod",
    "advmod",
    "compound",
    "conj",
    "det",
    "poss",
    "nummod",
    "appos",
    "xcomp",
    "ccomp",
    "advcl",
    "acl",
    "relcl",
    "obl",
]
MAX_NAME = 60


@lru_cache(maxsize=4096)
def relation_of(label: str) -> str:
    label = label.lower()
    base = label.partition(":")[0]
    return (_NAMES.get(label) or _NAMES.get(base) or base or "dep")[:MAX_NAME]


def inverse_of(relation: str) -> str:
    """The name from the dependent's side, for a relation named from the head's."""
    return f"pp_obj_{relation[3:]}" if relation.startswith("pp_") else f"{relation}_of"


def scheme_of(labels: Iterable[str]) -> str:
    return "ud" if _SPACY_ONLY.isdisjoint(labels) else "spacy"


def is_relation(name: str) -> bool:
    """Whether some corpus could have it, although a small one may not."""
    return name.startswith("pp_") or name.removesuffix("_of") in _COMMON
