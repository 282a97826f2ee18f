"""Fits the two log-linear models that choose among a word's analyses."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from kalamos.document import Document, Word
from kalamos.models import Model
from kalamos.options import Options
from kalamos.tasks.arrays import Array
from kalamos.tasks.tag import choices, context
from kalamos.tasks.tag.analyser import Remembered
from kalamos.tasks.tag.choices import DEFAULT_WEIGHTS, LISTED, OTHER, Choices, Weights, weight_matrix
from kalamos.tasks.tag.combined import Combined
from kalamos.tasks.tag.dictionary import NO_LEMMA
from kalamos.tasks.tag.evaluation import accepted, hide, meaning, with_words_only
from kalamos.tasks.tag.features import tag_of
from kalamos.tasks.tag.pieces import real_words
from kalamos.training.hittite_grammar import first_context_weights
from kalamos.training.job import Job

_NETWORK = ("no class", "classifier", "transducer", "no whole tag", "whole tag", "slots")
_TRUSTED = 20_000  # a network that has learnt from this many words gets its full weight beside an analyser
_MOST_CHOICES = 20_000  # words from which the context's weights are learnt
_WEIGHT_PENALTY, _CONTEXT_PENALTY = 3.0, 1.0  # on the squared distance from the first weights


def first_weights(words: int, base: Model | None) -> Weights:
    if base:
        return base.json(choices.FILE, dict[str, list[float]])
    trust = min(1.0, (words / _TRUSTED) ** 0.5)
    return {
        name: [
            round(w * trust, 3) if case == LISTED and name in _NETWORK else w for case, w in enumerate(own)
        ]
        for name, own in DEFAULT_WEIGHTS.items()
    }


def _fit(
    first: Array, score: Callable[[Tensor], Tensor], sizes: Array, right: Array, penalty: float
) -> Array:
    """The weights under which each word's right options are likeliest. `score` scores all options."""
    start = torch.from_numpy(first).double()
    weights = start.clone().requires_grad_()
    words, is_right = torch.from_numpy(np.repeat(np.arange(len(sizes)), sizes)), torch.from_numpy(right)
    zeros = torch.zeros(len(sizes), dtype=torch.double)
    optimiser = torch.optim.LBFGS([weights], max_iter=80, history_size=10, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        scores = score(weights)
        best = zeros.scatter_reduce(0, words, scores.detach(), "amax", include_self=False)
        shares = (scores - best[words]).exp()
        wanted = zeros.index_add(0, words, shares * is_right) / zeros.index_add(0, words, shares)
        total = penalty / 2 * (weights - start).square().sum() - (wanted + 1e-9).log().sum()
        total.backward()  # type: ignore[no-untyped-call]
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return weights.detach().numpy()


def _paired(gold: Document, hidden: Document) -> Iterator[tuple[Word, Word]]:
    """Each hidden word with the gold's. Call it before a tagger has added any."""
    for truth, sentence in zip(gold.sentences, hidden.sentences, strict=True):
        yield from zip(sentence.words, real_words(truth), strict=True)


def fit_context(
    documents: Sequence[Document], code: str, key: Callable[[str], str], remembered: Remembered, job: Job
) -> Array:
    """A pruned file's words get the candidates that their forms have elsewhere."""
    has_base = job.base and context.FILE in job.base.manifest.files
    weights = job.base.arrays(context.FILE)["weights"] if job.base and has_base else first_context_weights()
    rows, sizes, right = [], [], []
    for number in np.random.default_rng(job.seed).permutation(len(documents)):
        hidden = with_words_only(documents[number])
        wanted = {}
        for word, truth in _paired(documents[number], hidden):
            word.analyses = word.analyses or remembered.offer(key(word.form))
            wanted[id(word)] = set(map(meaning, accepted(truth)))
        words, numbers = context.features([hidden], code, key) if any(wanted.values()) else ([], np.zeros(0))
        start = 0
        for word in words:
            hits = [meaning(analysis) in wanted[id(word)] for analysis in word.analyses or ()]
            if any(hits) and not all(hits):
                rows.append(numbers[start : start + len(hits)])
                sizes.append(len(hits))
                right += hits
            start += len(hits)
        if len(sizes) >= _MOST_CHOICES:
            break
    if rows:
        used, places = np.unique(np.concatenate(rows), return_inverse=True)
        columns = torch.from_numpy(places.reshape(len(right), -1))
        weights[used] = _fit(
            weights[used], lambda w: w[columns].sum(1), np.array(sizes), np.array(right), _CONTEXT_PENALTY
        )
    return weights


def fit_weights(model: Model, dev: Sequence[Document], first: Weights) -> Weights:
    engine, options = Combined(model), Options(notify=lambda message: None)
    copies = [(gold, hidden) for gold in dev for hidden in hide(gold)]
    truths = {id(word): truth for pair in copies for word, truth in _paired(*pair)}
    tables, sizes, cases, right = [], [], [], []
    for chunk in engine.chunks([hidden for _, hidden in copies], options):
        plain = engine.plain_decisions(chunk, options)
        golds = {
            row: truths.get(id(word), Word()) for row, word in enumerate(chunk.words) if row not in plain
        }
        golds = {
            row: gold for row, gold in golds.items() if gold.is_given("lemma") or tag_of(gold, engine.fields)
        }
        if not golds:
            continue
        found = engine.choices(chunk, list(golds), options)
        hits = _right_pairs(found, list(golds.values()), engine.fields)
        # Where an analyser lacks the right analysis, there is nothing to learn.
        is_kept = np.bincount(np.repeat(np.arange(len(golds)), found.sizes), hits) > 0
        tables.append(found.matrix()[np.repeat(is_kept, found.sizes)])
        right.append(hits[np.repeat(is_kept, found.sizes)])
        sizes.append(found.sizes[is_kept])
        cases.append(np.repeat(found.cases[is_kept], sizes[-1]))
    if not sum(map(len, sizes)):
        return first
    table, case = torch.from_numpy(np.concatenate(tables)).double(), torch.from_numpy(np.concatenate(cases))
    fitted = _fit(
        weight_matrix(first).copy(),
        lambda weights: (table @ weights.T).gather(1, case[:, None])[:, 0],
        np.concatenate(sizes),
        np.concatenate(right),
        _WEIGHT_PENALTY,
    )
    return dict(zip(DEFAULT_WEIGHTS, fitted.T.round(3).tolist(), strict=True))


def _right_pairs(found: Choices, golds: Sequence[Word], fields: Sequence[str]) -> Array:
    """A value that is not annotated may be any; one that is not on offer is OTHER."""
    lemmas = [
        {gold.lemma, *(a.lemma for a in accepted(gold))}
        if gold.is_given("lemma")
        else {NO_LEMMA}
        if gold.pos == "n"
        else set()
        for gold in golds
    ]
    tags = [
        {tag, *(a.tag for a in accepted(gold))} if (tag := tag_of(gold, fields)) else set() for gold in golds
    ]
    hits = []
    for part, wanted in ((found.lemmas, lemmas), (found.tags, tags)):
        pairs = list(zip(part.values, part.rows.tolist(), strict=True))
        own = np.array([not wanted[row] or value in wanted[row] for value, row in pairs])
        is_missed = (np.bincount(part.rows, own) == 0)[part.rows]
        hits.append(own | (is_missed & np.array([value == OTHER for value in part.values])))
    both: Array = hits[0][found.lemma] & hits[1][found.tag]
    return both
