"""`query --sentence --batch` beside bert-base-uncased, ranking the candidates of a sample of LS07 test.

ctxdb's rate is of the whole command, start-up included; BERT's leaves out its loading.
BERT makes one pass for each sentence, which is the quickest way to score with it. It reads the
sentence followed by a copy with the target masked, and a candidate's score
is the mean log-probability of its pieces at the mask.
"""

import json
import random
import time
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from statistics import mean

from benchmarks.plan import Plan
from benchmarks.processes import CTXDB, apart, timed
from benchmarks.results import Result
from benchmarks.scratch import scratch_folder
from ctxdb import UsageError
from ctxdb.evaluate.asking import in_sentence
from ctxdb.evaluate.gold import Substitution, read_ls07
from ctxdb.evaluate.measures import gap
from ctxdb.evaluate.rankings import unordered

MODEL = "google-bert/bert-base-uncased"
BATCH = 16
REACH = 100  # tokens to each side, which keeps two copies within BERT's 512 pieces


def run(plan: Plan) -> Iterator[Result]:
    if not (find_spec("torch") and find_spec("transformers")):
        raise UsageError("This part needs `pip install torch transformers`.")
    if plan.data is None:
        raise UsageError("This part needs LS07: give --data DIR, which `ctxdb evaluate --fetch` fills.")
    instances = [each for each in read_ls07(plan.data) if each.split == "test"]
    instances = random.Random(plan.seed).sample(instances, min(plan.instances, len(instances)))
    with plan.connect() as corpus, scratch_folder() as folder:
        batch = folder / "batch.jsonl"
        batch.write_text("".join(map(_line, instances)), encoding="utf-8")
        ours = timed(
            *CTXDB, "query", "--method", "neural", "--batch", batch, "--corpus", corpus.name, check=False
        )
    answers = [json.loads(line) for line in ours.out.splitlines()]
    refused = sum(isinstance(answer, dict) for answer in answers)
    if len(answers) < len(instances):
        raise UsageError(f"`ctxdb query --batch` stopped early; see `ctxdb status --corpus {corpus.name}`.")
    if any(row["method"] != "neural" for answer in answers if isinstance(answer, list) for row in answer):
        raise UsageError("The encoders could not be had; `ctxdb query` says why.")
    rankings = [
        unordered(each.candidates) if isinstance(answer, dict) else [row["word"] for row in answer]
        for each, answer in zip(instances, answers, strict=True)
    ]
    theirs, scoring = apart(_rank, instances, plan.cores)
    size, note = len(instances), "with ctxdb's start-up, without BERT's loading"
    what = "query --sentence --batch"
    result = Result(
        what, n=size, value=size / ours.seconds, unit="sentences/s", peak_mb=ours.megabytes, note=note
    )
    yield result.beside("bert-base-uncased", size / scoring).wanting("ratio", ">=", 1.5)
    result = Result(
        "its GAP", n=size, value=_gap(instances, rankings), unit="%", note=f"{refused} unanswered"
    )
    yield result.beside("bert-base-uncased", _gap(instances, theirs)).wanting("ratio", ">", 1)


def _line(each: Substitution) -> str:
    sentence, at = in_sentence(each.tokens, each.target)
    asked = {
        "word": each.lemma,
        "pos": each.pos,
        "sentence": sentence,
        "at": at,
        "candidates": each.candidates,
    }
    return json.dumps(asked) + "\n"


def _gap(instances: Sequence[Substitution], rankings: Sequence[Sequence[str]]) -> float:
    return 100 * mean(gap(ranking, each.gold) for each, ranking in zip(instances, rankings, strict=True))


def _rank(instances: list[Substitution], cores: int) -> tuple[list[list[str]], float]:
    """The rankings, and the seconds that they took once the model was loaded."""
    import torch
    import transformers

    torch.set_num_threads(cores)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    model = transformers.BertForMaskedLM.from_pretrained(MODEL).eval()

    def filled(each: Substitution, word: str) -> str:
        before, after = each.tokens[: each.target], each.tokens[each.target + 1 :]
        return " ".join([*before[-REACH:], word, *after[:REACH]])

    began, rankings = time.perf_counter(), {}
    ordered = sorted(instances, key=lambda each: len(each.tokens))  # so that a batch has little padding
    for first in range(0, len(ordered), BATCH):
        batch = ordered[first : first + BATCH]
        plain = [filled(each, each.tokens[each.target]) for each in batch]
        masked = [filled(each, tokenizer.mask_token) for each in batch]
        inputs = tokenizer(plain, masked, padding=True, truncation="only_first", return_tensors="pt")
        with torch.inference_mode():
            states = model.bert(**inputs).last_hidden_state[inputs["input_ids"] == tokenizer.mask_token_id]
            scores = model.cls(states).log_softmax(-1).numpy()
        for each, row in zip(batch, scores, strict=True):
            pieces = tokenizer(list(each.candidates), add_special_tokens=False)["input_ids"]
            score = {word: row[ids].mean() for word, ids in zip(each.candidates, pieces, strict=True)}
            rankings[each.id] = sorted(score, key=score.__getitem__, reverse=True)
    return [rankings[each.id] for each in instances], time.perf_counter() - began
