"""A small parsed corpus about money and about rivers, in which only "bank" belongs to both."""

import random

NOUNS = {
    "money": ["loan", "cash", "debt", "credit", "fund", "fee", "profit", "tax", "wage", "price"],
    "river": ["water", "fish", "reed", "mud", "boat", "otter", "stream", "willow", "duck", "sand"],
}
VERBS = {"money": ["lend", "pay", "owe"], "river": ["flood", "wash", "soak"]}
ADJECTIVES = {"money": ["cheap", "rich"], "river": ["wet", "green"]}
BANKS = {"money": 60, "river": 40}


def sentence(subject, verb, obj, *others, modifier=None):
    """'Subject verbs [modifier] obj near other near other.' A modifier is (word, tag, label)."""
    at = 4 if modifier else 3
    rows = [(subject, "NOUN", 2, "nsubj"), (verb, "VERB", 0, "root")]
    rows += [(modifier[0], modifier[1], at, modifier[2])] if modifier else []
    rows.append((obj, "NOUN", 2, "obj"))
    for other in others:
        rows += [("near", "ADP", len(rows) + 2, "case"), (other, "NOUN", 2, "obl")]
    lines = (
        f"{number}\t{word}{'s' * (tag == 'VERB')}\t{word}\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n"
        for number, (word, tag, head, label) in enumerate(rows, 1)
    )
    return "".join(lines) + "\n"


def about(topic):
    draw, found = random.Random(topic), []

    def add(times, obj=None, modifiers=(None,)):
        for _ in range(times):
            first, second, *others = draw.sample(NOUNS[topic], 5)
            verb, modifier = draw.choice(VERBS[topic]), draw.choice(modifiers)
            found.append(sentence(first, verb, obj or second, *others, modifier=modifier))

    add(200, modifiers=[None, *((word, "ADJ", "amod") for word in ADJECTIVES[topic])])
    add(BANKS[topic], "bank")
    if topic == "money":
        add(25, "fee", [("loan", "NOUN", "compound")])  # literal
        add(25, "duck", [("mud", "NOUN", "compound")])  # an idiom: river words in talk of money
        add(25, "otter", [("tax", "NOUN", "compound")])  # literal in its first word only
        add(2, "fund", [("wage", "NOUN", "compound")])
    return "".join(found)


def background():
    """Enough other text for the words of either topic to stand out, and for the corpus to pass as English."""
    draw, nouns = random.Random(0), ["song", "drum", "choir", "tune", "harp", "bell"]
    return "".join(
        sentence(draw.choice(nouns), "play", *draw.sample(nouns, 4), modifier=("the", "DET", "det"))
        for _ in range(900)
    )


def ingested(corpus, folder, **documents):
    for name, text in (
        documents or {"music": background(), **{topic: about(topic) for topic in NOUNS}}
    ).items():
        (folder / f"{name}.conllu").write_text(text, encoding="utf-8")
    corpus.ingest([folder], workers=1)
    return corpus
