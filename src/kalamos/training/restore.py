"""`kalamos train restore`. A reader makes a good `--base`: it is the same network."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import torch

from kalamos.document import Document
from kalamos.errors import KalamosError
from kalamos.models import Model, pack_arrays, save_model
from kalamos.tasks.arrays import Array
from kalamos.tasks.restore.phrases import FEATURES, IN_CORPUS, Phrases, sign_key, sign_keys
from kalamos.tasks.restore.ranking import Ranker
from kalamos.tasks.restore.restorer import whole_text
from kalamos.tasks.restore.scoring import MASKS, hidden_signs, masked
from kalamos.tasks.transliterate import attestations
from kalamos.training.job import Job
from kalamos.training.signs.data import gather, languages_of
from kalamos.training.signs.examples import Mixture, Texts
from kalamos.training.signs.trainer import FINE_TUNING, Settings, Trainer

_EDITIONS = Mixture(
    single_lines=0.08,
    unrelated_lines=0.02,
    all_given=0.94,
    some_given=0.06,
    masked=0.15,
    masked_in_given=0.22,
)
_LEAST_EXAMPLES = 2000  # to fit the weights of the phrase counts


def train(job: Job) -> Model:
    stored = job.base.arrays("phrases.npz") if job.base and job.base.manifest.task == "restore" else None
    settings = job.settings(FINE_TUNING if stored else Settings())
    documents, dev = gather(job)
    texts = Texts(documents)
    if not any(texts.stream.tags):
        raise KalamosError("the data holds no readings that a person gave")
    trainer = Trainer(job, texts, Texts(dev) if dev else None, settings, _EDITIONS)
    trainer.fit()
    trainer.calibrate()
    phrases = Phrases.count(sign_keys(texts.stream)[0], IN_CORPUS)
    # With no dev data, the network alone decides, or the base model's weights stay.
    weights = np.eye(1 + FEATURES, dtype=np.float32)[0]
    if stored:
        phrases, weights = phrases.joined(Phrases.load(stored)), stored["weights"]
    language, *others = languages_of(job, documents)
    shape = msgspec.to_builtins(trainer.shape)
    manifest = job.manifest(language, "neural", other_languages=others, scheme="oracc", settings=shape)
    attested = attestations.count_attestations(documents, trainer.inventory.readings, job.base)
    files = trainer.files() | {attestations.FILE: attested}

    def save(folder: Path, weights: Array) -> Model:
        return save_model(
            folder, manifest, files | {"phrases.npz": pack_arrays(**phrases.stored(), weights=weights)}
        )

    return save(job.output, _fit_weights(Ranker(save(job.checkpoint / "draft", weights)), dev, weights))


def _fit_weights(ranker: Ranker, dev: Sequence[Document], start: Array) -> Array:
    """Weigh the network against the phrase counts, so that hidden dev signs are likeliest."""
    keys = np.array([0] + [sign_key(tag.glyphs) for tag in ranker.network.inventory.tags])
    features, rests, answers = [], [], []
    for gold in dev:
        for kind in MASKS:
            hidden = masked(gold, kind)
            truth_of = {id(gap): sign_key(sign.glyph) for sign, gap in hidden_signs(gold, hidden)}
            stream = whole_text(hidden)
            truths = np.zeros(len(stream.codes), np.int64)
            for unit, sign in stream.placed_signs():
                truths[unit] = truth_of.get(id(sign), 0)
            for shortlists in ranker.shortlists(stream, (0, 0)):
                wanted = truths[shortlists.units]
                matches = np.column_stack([keys[shortlists.tags] == wanted[:, None], wanted > 0])
                features.append(shortlists.features[wanted > 0])
                rests.append(shortlists.rest[wanted > 0])
                answers.append(matches.argmax(1)[wanted > 0])
    if sum(map(len, answers)) < _LEAST_EXAMPLES:
        return start
    listed, rest, answer = (torch.from_numpy(np.concatenate(parts)) for parts in (features, rests, answers))
    weights = torch.tensor(start, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        scores = torch.column_stack([listed @ weights, rest * weights[0]])
        value = torch.nn.functional.cross_entropy(scores, answer) + 1e-4 * weights[1:].square().sum()
        value.backward()  # type: ignore[no-untyped-call]
        return value

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return weights.detach().numpy()
