"""Which views each page asks."""

from ctxdb.core.headword import readings, resolve, resolve_like
from ctxdb.core.locator import occurrences
from ctxdb.core.passage import Passage, read_passage
from ctxdb.core.target import lemmas_in
from ctxdb.corpus import connect
from ctxdb.db.state import asking
from ctxdb.errors import UsageError
from ctxdb.notes import collect_notes
from ctxdb.parse.words import CONTENT
from ctxdb.web import counting
from ctxdb.web.parse_picture import draw_parse
from ctxdb.web.rendering import RELATIONS, Page, Visit
from ctxdb.web.sense_map import draw_map
from ctxdb.web.views import Panel, ask

FIRST_RELATION = {"v": "obj", "a": "mod_of", "r": "advmod_of"}
NEIGHBOURS, MAPPED_NEIGHBOURS, USUAL, LINES = 16, 28, 7, 25


def _chosen(visit: Visit, passage: Passage) -> int:
    """The token that was clicked; else the word that was, before the sentence changed; else the main one."""
    if at := visit["at"]:
        if not (at.isdecimal() and len(at) < 10):
            raise UsageError(f"{at!r} is no character offset. Read the sentence again, and click a word.")
        index = passage.index_at(int(at))
        if passage.tokens[index].word:
            return index
    tokens = passage.tokens
    words = [index for index, token in enumerate(tokens) if token.word]
    if not words:
        raise UsageError("There is no word in that. Type a sentence.")
    typed = visit["word"]
    earlier = (
        [use.head for use in occurrences(passage, typed, lemmas_in(visit.store, typed))] if typed else []
    )

    def interest(index: int) -> tuple[bool, ...]:
        token = tokens[index]
        return index in earlier, token.pos in CONTENT, token.word not in ("be", "have"), token.head is None

    return max(words, key=interest)


def _telling_links(passage: Passage, index: int) -> list[tuple[str, str]]:
    order = {relation: place for place, relation in enumerate(RELATIONS)}
    links = [(relation, passage.tokens[other]) for relation, other in passage.links(index)]
    found = [
        (relation, token.word)
        for relation, token in links
        if token.word and token.pos in (*CONTENT, "p") and (relation in order or relation.startswith("pp_"))
    ]
    return sorted(found, key=lambda link: order.get(link[0], len(order)))


def _alike(visit: Visit, word: str, pos: str | None, links: list[tuple[str, str]], best: Panel) -> Panel:
    """By the encoders; without them, uses with the same main link, or that go with the best paraphrase."""
    if best.rows and best.rows[0].method == "neural":
        place = {name: best.arguments[name] for name in ("sentence", "at")}
        return visit.ask("examples", word=word, pos=pos, **place, top=5)
    for relation, other in links[:1]:
        found = visit.ask("examples", word=word, pos=pos, context=[f"{relation}:{other}"], top=5)
        if found.rows:
            return found
    return visit.ask("examples", word=word, pos=pos, like=best.rows[0].word if best.rows else None, top=5)


def sentence(visit: Visit) -> None:
    if not visit["sentence"]:
        return
    with asking(visit.store):
        passage = read_passage(visit.store, visit["sentence"])
        index = _chosen(visit, passage)
    token, links = passage.tokens[index], _telling_links(passage, index)
    word, place = token.word or token.form, {"sentence": passage.text, "at": token.start}
    paraphrases = visit.ask("query", word=word, **place, explain=True)
    visit.shown.update(
        passage=passage,
        token=token,
        links=links,
        paraphrases=paraphrases,
        senses=visit.ask("disambiguate", **place, top=3),
        alike=_alike(visit, word, token.pos, links, paraphrases),
        parse=draw_parse(passage, index),
    )
    visit.first = None  # a word that the corpus lacks still has its parse and its senses


def contexts(visit: Visit) -> None:
    if not visit["word"]:
        return
    chosen = {side: (visit[f"{side}relation"], visit[f"{side}context"]) for side in ("", "other_")}
    linked = [relation for relation, text in chosen.values() if text and relation not in ("", "sentence")]
    with asking(visit.store):
        word = resolve(visit.store, visit["word"], visit["pos"] or None, relations=linked)
    sides = []
    for side, (relation, text) in chosen.items():
        relation = relation or FIRST_RELATION.get(word.pos, "mod")
        if relation == "sentence":  # the parse gives the part of speech
            panel = visit.ask("query", "word", "pos", "method", sentence=text, explain=True)
            usual = []
        else:
            named, context = {"word": word.word, "pos": word.pos}, [f"{relation}:{text}"] if text else []
            panel = visit.ask("query", "method", **named, context=context, explain=True)
            collocates = visit.ask("sketch", **named, relation=[relation], top=3 * USUAL).rows
            usual = [row for row in collocates if row.pos in CONTENT][:USUAL]
        sides.append({"prefix": side, "relation": relation, "text": text, "panel": panel, "usual": usual})
    visit.shown.update(word=word, sides=sides)


def _headword(visit: Visit) -> dict[str, str]:
    with asking(visit.store) as built, collect_notes():  # the page offers the other readings instead
        word = resolve(visit.store, visit["word"], visit["pos"] or None)
        others = [each for each in readings(visit.store, visit["word"]) if each.count]
    visit.shown.update(word=word, readings=others, per_million=word.count * 1e6 / max(built.tokens, 1))
    return {"word": word.word, "pos": word.pos}


def word(visit: Visit) -> None:
    if visit["word"]:
        named = _headword(visit)
        narrowed = {"relation": visit.all("relation"), "where": visit.all("where")}
        visit.shown["sketch"] = visit.ask("sketch", "sense", "top", **named, **narrowed)
        visit.shown["neighbours"] = visit.ask(
            "similar", "sense", **named, where=visit.all("where"), top=NEIGHBOURS
        )


def senses(visit: Visit) -> None:
    if visit["word"]:
        named = _headword(visit)
        found, near = visit.ask("senses", **named), visit.ask("similar", **named, top=MAPPED_NEIGHBOURS)
        visit.shown.update(senses=found, map=draw_map(visit.store, found.rows, near.rows))


def difference(visit: Visit) -> None:
    if visit["word"] and visit["other"]:
        with asking(visit.store):
            one = resolve(visit.store, visit["word"], visit["pos"] or None)
            other = resolve_like(visit.store, visit["other"], one.pos)
        named = {"word": one.word, "other": other.word, "pos": one.pos, "other_pos": other.pos}
        visit.shown.update(one=one, other=other, contrasts=visit.ask("sketch", "top", **named))
        visit.shown["similarity"] = visit.ask("similar", **named)


def examples(visit: Visit) -> None:
    if visit["word"]:
        passed: tuple[str, ...] = ("word", "pos", "exact", "like", "sense", "sort", "around", "top", "page")
        passed += ("cql", "near", "window", "having", "sentence", "at")
        narrowed = {"context": visit.all("context"), "where": visit.all("where")}
        visit.shown["lines"] = visit.ask("examples", *passed, **narrowed, top=LINES)


def phrase(visit: Visit) -> None:
    if visit["phrase"]:
        visit.shown.update(
            nearest=visit.ask("phrase", "phrase", "prototype"),
            literal=visit.ask("compositionality", "phrase"),
            pair=visit.ask("phrase", "phrase", "other", "prototype") if visit["other"] else None,
            lines=visit.ask("examples", word=visit["phrase"], top=5),
        )


def keywords(visit: Visit) -> None:
    if visit["against"] or visit.all("where"):
        parts = {name: visit.all(name) for name in ("where", "against_where")}
        visit.shown["typical"] = visit.ask("keywords", "word", "against", "ngram", "top", **parts)


def corpora(visit: Visit) -> None:
    panels = []
    for name in visit.store.corpora():
        with connect(visit.store.url, corpus=name) as corpus:
            panels.append(ask(corpus, "status"))
    visit.shown["panels"] = panels


PAGES = (
    *counting.PAGES,
    Page("/", sentence),
    Page("/contexts", contexts),
    Page("/word", word),
    Page("/senses", senses, slow=True),
    Page("/difference", difference),
    Page("/examples", examples),
    Page("/phrase", phrase, slow=True),
    Page("/keywords", keywords, slow=True),
    Page("/corpora", corpora),
)
