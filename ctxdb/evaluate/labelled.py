"""A sense-labelled text as a passage and its mentions."""

from typing import NamedTuple

from ctxdb import lexicon
from ctxdb.core.passage import Passage, read_tokenised
from ctxdb.db.store import Store
from ctxdb.evaluate.gold.senses import SenseInstance, Text
from ctxdb.questions.disambiguate.mentions import Mention


class LabelledText(NamedTuple):
    """Those instances whose lemma WordNet has, each with its mention."""

    passage: Passage
    instances: list[SenseInstance]
    mentions: list[Mention]


def read_labelled(store: Store, text: Text) -> LabelledText:
    """With the task's own tokens, lemmas and parts of speech."""
    sentences = [[form for token in sentence for form in token.form.split()] for sentence in text.sentences]
    found, place = LabelledText(read_tokenised(store, sentences), [], []), 0
    for form, instance in (token for sentence in text.sentences for token in sentence):
        first, place = place, place + len(form.split())
        if instance and (senses := lexicon.load().senses(instance.lemma.replace("_", " "), instance.pos)):
            found.instances.append(instance)
            found.mentions.append(Mention(tuple(range(first, place)), tuple(senses)))
    return found
