"""Trains or fine-tunes the sign network, and exports it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, islice

import msgspec
import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor

from kalamos.models import Model, pack_arrays, save_model
from kalamos.models.settings import Amount, Count
from kalamos.tasks.arrays import Array
from kalamos.tasks.transliterate import lexicon
from kalamos.tasks.transliterate.best_path import consistent_choice, weigh
from kalamos.tasks.transliterate.hints import Hints
from kalamos.tasks.transliterate.inventory import Inventory, Shape
from kalamos.tasks.transliterate.network import LANGUAGES
from kalamos.tasks.transliterate.stream import FIRST_GLYPH
from kalamos.tasks.transliterate.train.ahead import Ahead
from kalamos.tasks.transliterate.train.examples import Batch, Examples, Mixture, Planned
from kalamos.tasks.transliterate.train.material import Material
from kalamos.tasks.transliterate.train.network import SignNetwork
from kalamos.tasks.transliterate.train.settings import SignSettings
from kalamos.tasks.transliterate.train.texts import Texts
from kalamos.tasks.transliterate.train.windows import Cuts
from kalamos.tasks.transliterate.whole_text.caution import Doubt
from kalamos.training.calibration import TemperatureSearch
from kalamos.training.export import export
from kalamos.training.job import Job
from kalamos.training.layers import summed_cross_entropy
from kalamos.training.loop import fit, start
from kalamos.training.weights import inherit, loaded

_FAR = -1e4  # a score that no softmax notices
_LEAST_PASSAGES = 100  # of dev; fewer do not show how much doubt a familiar text can raise
# Of each lesser loss, beside that of the readings.
_WEIGHTS = {"joints": 0.3, "fills": 0.5, "languages": 0.2, "periods": 1.0, "genres": 0.5, "sources": 1.0}
_MIXTURE = Mixture()
_PLAIN = Mixture(Cuts(0.1, 0, 0, 0), *[0] * 10)  # dev is met as users' input is: as bare glyphs


class Settings(SignSettings, frozen=True):
    width: Count = Shape().width
    layers: Count = len(Shape().dilations)
    tag_width: Count = Shape().tag_width
    least_grams: Count = 5
    doubt_power: Amount = 0.5  # a fine-tuned model keeps its base's


FINE_TUNING = Settings(epochs=12, rate=6e-4, matrix_rate=None, weight_decay=0.0)


class Trainer:
    def __init__(self, job: Job, material: Material, settings: Settings, mixture: Mixture = _MIXTURE) -> None:
        self.job, self.material, self.settings = job, material, settings
        self.device = start(job)
        self.inventory, texts = material.inventory, material.texts
        self.shape = msgspec.convert(material.manifest.settings, Shape)
        if not job.base:
            self.shape = _sized(self.shape, settings)
        self.network = SignNetwork(self.inventory, self.shape, texts.known_hints, settings.dropout)
        if job.base:
            base = Inventory.load(job.base)
            earlier = SignNetwork(base, self.shape, Hints.of_model(job.base))
            inherit(self.network, loaded(earlier, job.base.read("network.onnx")))
            glyphs, unknown = self.network.glyphs.weight.data, FIRST_GLYPH + len(base.glyphs)
            glyphs[unknown + 1 :] = glyphs[unknown]  # a new glyph starts as an unknown one
        known = lexicon.load_lexicon(job.base, self.shape) if job.base else None
        self.examples = Examples(texts, self.inventory, self.shape, mixture, known)
        self.dev = self.fixed_batches(material.dev) if material.dev else []

    def fixed_batches(self, texts: Texts, mixture: Mixture = _PLAIN) -> list[Batch]:
        examples = Examples(texts, self.inventory, self.shape, mixture, self.examples.lexicon)
        plan = examples.plan(max(self.settings.batch, 4000), np.random.default_rng(0))
        return [examples.batch(*planned) for planned in plan]

    def fit(self) -> None:
        size, schedule = self.settings.plan(self.job, len(self.examples.tags))
        score = partial(self.accuracy, self.dev) if self.dev else None
        with ThreadPoolExecutor(2) as pool:

            def batches(random: np.random.Generator) -> Sequence[dict[str, Tensor]]:
                return Ahead(self.examples.plan(size, random), self._built, pool)

            fit(self.job, self.network, schedule, batches, self._loss, score)
        self.device = torch.device("cpu")

    def saved(self) -> Model:
        self.device = torch.device("cpu")
        self.network.eval()
        self.calibrate()
        files = self.material.files | {"network.onnx": self.exported()}
        if self.examples.lexicon:
            files[lexicon.FILE] = self.examples.lexicon.words.packed()
        if self.shape.languages:
            foreign = self.examples.foreign_tags()
            if (
                base := self.job.base
            ):  # a few texts can show that a language has a reading, not that it lacks one
                earlier = base.arrays(LANGUAGES)["foreign"]
                is_met = np.isin(np.arange(foreign.shape[1]), self.examples.tags)
                foreign = np.pad(earlier, ((0, 0), (0, len(is_met) - earlier.shape[1]))) & (foreign | ~is_met)
            files[LANGUAGES] = pack_arrays(foreign=foreign)
        manifest = replace(self.material.manifest, settings=msgspec.to_builtins(self.shape))
        return save_model(self.job.output, manifest, files)

    def _built(self, planned: Planned) -> dict[str, Tensor]:
        return self._tensors(self.examples.batch(*planned))

    def _tensors(self, batch: Batch) -> dict[str, Tensor]:
        """The network's input and, under "right" and its output's name, each answer."""
        answers = {"scores": batch.right, "joints": batch.joints, "fills": batch.hidden, **batch.kinds}
        arrays = batch.inputs | {"possible": batch.possible, "scored": np.flatnonzero(batch.scored)}
        arrays |= {f"right {name}": array for name, array in answers.items()}
        tensors = {name: torch.as_tensor(array) for name, array in arrays.items()}
        if self.device.type == "cuda":  # only a copy from pinned memory need not wait for the GPU
            return {
                name: own.pin_memory().to(self.device, non_blocking=True) for name, own in tensors.items()
            }
        return {name: tensor.to(self.device) for name, tensor in tensors.items()}

    def _loss(self, given: dict[str, Tensor]) -> Tensor:
        outputs = self.network.run(given)
        losses = [_reading_losses(outputs["scores"], given).sum()]
        for name in (name for name in _WEIGHTS if name in outputs and outputs[name].shape[1]):
            losses.append(_WEIGHTS[name] * summed_cross_entropy(outputs[name], given[f"right {name}"]))
        return torch.stack(losses).sum() / len(given["glyphs"])

    def accuracy(self, batches: list[Batch]) -> float:
        hits = []
        for batch in batches:
            scores = self.network.run(self._tensors(batch))["scores"].cpu().numpy()
            best, best_right = (
                np.maximum.reduceat(np.where(allowed, scores, _FAR).ravel(), 2 * batch.candidates.starts)
                for allowed in (batch.possible, batch.right)
            )
            hits.append((best == best_right)[batch.scored])
        return 100 * float(np.concatenate(hits).sum() / max(sum(map(len, hits)), 1))

    def calibrate(self) -> None:
        """Find the temperature at which the dev data is likeliest, and how much doubt is usual, and rare."""
        if not self.dev:
            return
        with torch.no_grad():
            outputs = [(batch, self.network.run(self._tensors(batch))["scores"]) for batch in self.dev]
        search = TemperatureSearch()
        for batch, scores in outputs:
            search.add_loss(scores, partial(_reading_losses, given=self._tensors(batch)))
        temperature = search.best()
        decided: list[Array] = []  # for each unit, the probabilities of its reading and of its boundary
        is_read, starts = [], []
        for batch, scores in outputs:
            weights, probabilities = weigh(scores.numpy() / temperature, batch.possible, batch.candidates)
            chosen = consistent_choice(probabilities, batch.candidates, self.inventory)
            starts.append(
                sum(map(len, decided)) + np.flatnonzero(np.diff(batch.inputs["windows"], prepend=-1))
            )
            decided.append(
                np.column_stack([probabilities[chosen], weights[chosen].max(1) / weights[chosen].sum(1)])
            )
            is_read.append(batch.inputs["glyphs"] >= FIRST_GLYPH)
        sure, read = np.concatenate(decided).T, np.concatenate(is_read)
        usual = round(float(1 - sure[0, read].mean()), 3)
        self.shape = replace(self.shape, temperature=temperature, usual_doubt=usual)
        bounds = np.concatenate([*starts, [len(read)]])
        if len(bounds) > _LEAST_PASSAGES:
            doubts = [Doubt(own, read, bounds, self.shape).of_texts() for own in sure]
            of_readings, of_ends = np.quantile(doubts, 0.998, axis=1).round(3).tolist()
            self.shape = replace(self.shape, lost_doubt=of_readings, lost_boundary_doubt=of_ends)

    def exported(self) -> bytes:
        # The ranges of int8 are fixed on a batch that shows every kind of input.
        sample = self.examples.batch(*self.examples.plan(8000, np.random.default_rng(0))[0])
        inputs = {name: torch.as_tensor(sample.inputs[name]) for name in self.shape.inputs}
        if not len(sample.hidden):
            inputs["masked"] = torch.arange(len(sample.scored))
        axes: dict[str, Sequence[int]] = {name: [0] for name in inputs}
        return export(self.network, inputs, axes, self.shape.outputs, fixed_ranges=True)


def _sized(shape: Shape, settings: Settings) -> Shape:
    dilations = tuple(islice(cycle(Shape().dilations), settings.layers))
    return replace(
        shape,
        width=settings.width,
        dilations=dilations,
        tag_width=settings.tag_width,
        doubt_power=settings.doubt_power,
    )


def _log_totals(scores: Tensor, allowed: Tensor, given: dict[str, Tensor]) -> Tensor:
    """For each unit, over its allowed candidates."""
    units, count = given["units"], len(given["glyphs"])
    kept = scores.masked_fill(~allowed, _FAR)
    top = scores.new_full((count,), _FAR).scatter_reduce(0, units, kept.detach().amax(1), "amax")
    return top + scores.new_zeros(count).index_add(0, units, (kept - top[units, None]).exp().sum(1)).log()


def _reading_losses(scores: Tensor, given: dict[str, Tensor]) -> Tensor:
    losses = _log_totals(scores, given["possible"], given) - _log_totals(scores, given["right scores"], given)
    return losses.index_select(0, given["scored"])
