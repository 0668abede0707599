"""Word sense induction: SemEval-2013 task 13."""

from pathlib import Path
from typing import NamedTuple

from ctxdb.evaluate.gold.files import pos_letter, read_lines, read_xml


class LabelledUse(NamedTuple):
    """A word at `text[start:end]`, and how well each WordNet 3.1 sense fits it, from 1 to 4."""

    id: str
    lemma: str
    pos: str
    text: str
    start: int
    end: int
    senses: dict[str, int]

    @property
    def sense(self) -> str:
        """The sense that fits best; of equals, the first that the annotators listed."""
        return max(self.senses, key=self.senses.__getitem__)


def read_semeval2013_wsi(data: Path) -> list[LabelledUse]:
    """The uses that have gold senses, lemma by lemma."""
    folder = data / "semeval2013-wsi"
    labels: dict[str, dict[str, dict[str, int]]] = {}
    for item, instance, senses in read_lines(folder / "keys" / "gold" / "all.key", _label):
        labels.setdefault(item, {})[instance] = senses
    uses = []
    for item, labelled in labels.items():
        with read_xml(folder / "contexts" / "xml-format" / f"{item}.xml") as instances:
            elements = {element.attrib["id"]: element for element in instances}
            for instance, senses in labelled.items():
                fields, text = elements[instance].attrib, elements[instance].text or ""
                start, end = int(fields["tokenStart"]), int(fields["tokenEnd"])
                pos = pos_letter(fields["partOfSpeech"])
                uses.append(LabelledUse(instance, fields["lemma"], pos, text, start, end, senses))
    return uses


def _label(line: str) -> tuple[str, str, dict[str, int]]:
    item, instance, first, *others = line.split()
    senses: dict[str, int] = {}
    for entry in first, *others:
        sense, weight = entry.rsplit("/", 1)
        senses[sense] = max(int(weight), senses.get(sense, 0))  # some lines list one sense twice
    return item, instance, senses
