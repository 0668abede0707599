"""Readers of the gold data as it is published. Each takes the folder that holds one folder for each set."""

from ctxdb.evaluate.gold.catalogue import GoldSet, catalogue
from ctxdb.evaluate.gold.compositionality import Compound, read_reddy2011
from ctxdb.evaluate.gold.induction import LabelledUse, read_semeval2013_wsi
from ctxdb.evaluate.gold.phrases import PhrasePair, read_ml2010
from ctxdb.evaluate.gold.senses import (
    RAGANATO_SETS,
    GoldToken,
    SenseInstance,
    Text,
    read_clusters,
    read_raganato,
    read_semeval2007_task7,
)
from ctxdb.evaluate.gold.similarity import WordPair, read_men, read_simlex999
from ctxdb.evaluate.gold.substitution import Substitution, read_coinco, read_ls07
from ctxdb.evaluate.gold.wic import UsePair, read_wic

__all__ = [
    "RAGANATO_SETS",
    "Compound",
    "GoldSet",
    "GoldToken",
    "LabelledUse",
    "PhrasePair",
    "SenseInstance",
    "Substitution",
    "Text",
    "UsePair",
    "WordPair",
    "catalogue",
    "read_clusters",
    "read_coinco",
    "read_ls07",
    "read_men",
    "read_ml2010",
    "read_raganato",
    "read_reddy2011",
    "read_semeval2007_task7",
    "read_semeval2013_wsi",
    "read_simlex999",
    "read_wic",
]
