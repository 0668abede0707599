"""Rankings as a JSON Lines file, to be compared with another model's."""

import json
from collections.abc import Sequence
from pathlib import Path

from ctxdb.errors import InputError
from ctxdb.evaluate.asking import in_sentence
from ctxdb.evaluate.gold import Substitution
from ctxdb.evaluate.rankings import Ranking, unordered
from ctxdb.notes import note


def append_predictions(
    path: Path, task: str, method: str, instances: Sequence[Substitution], rankings: Sequence[Ranking]
) -> None:
    with path.open("a", encoding="utf-8") as file:
        for each, ranking in zip(instances, rankings, strict=True):
            sentence, at = in_sentence(each.tokens, each.target)
            line = {"task": task, "id": each.id, "split": each.split, "word": each.lemma, "pos": each.pos}
            line |= {"sentence": sentence, "method": method}
            print(
                json.dumps({**line, "at": at, "candidates": each.candidates, "ranking": ranking.words}),
                file=file,
            )


def read_predictions(path: Path, task: str, instances: Sequence[Substitution]) -> dict[str, Ranking]:
    """The rankings that the file has for these instances, by id. Candidates left out of one come last."""
    pools = {each.id: each.candidates for each in instances}
    found: dict[str, Ranking] = {}
    incomplete = 0
    for number, text in enumerate(path.read_text(encoding="utf-8-sig", errors="replace").split("\n"), 1):
        if not text.strip():
            continue
        try:
            line = json.loads(text)
            key, words = str(line["id"]), line["ranking"]
            if not (isinstance(words, list) and all(isinstance(word, str) for word in words)):
                raise TypeError
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f'{path}, line {number}: expected a JSON object with "id" and "ranking" (a list of words, '
                "best first), as --predictions writes."
            ) from None
        if line.get("task", task) != task or key not in pools:
            continue
        if key in found:
            raise InputError(
                f'{path}, line {number}: {task} has instance {key} twice; give each line its "task".'
            )
        kept = [word for word in dict.fromkeys(words) if word in pools[key]]
        incomplete += len(kept) < len(pools[key])
        found[key] = Ranking([*kept, *unordered(set(pools[key]) - set(kept))])
    if not found:
        raise InputError(f"{path} has no instance of {task}.")
    if len(found) < len(pools) or incomplete:
        note(
            f"{path} ranks {len(found):,} of the {len(pools):,} instances of {task}, and is scored on those; "
            f"{incomplete:,} rankings leave out some candidate."
        )
    return found
