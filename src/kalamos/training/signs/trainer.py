"""Trains or fine-tunes the sign network, and exports it."""

import math
from collections.abc import Sequence

import msgspec
import numpy as np
import torch
from msgspec import Struct
from torch import Tensor, nn

from kalamos.tasks.transliterate.decode import weigh
from kalamos.tasks.transliterate.inventory import Ints, Inventory, Shape
from kalamos.tasks.transliterate.stream import FIRST_GLYPH
from kalamos.training.export import export
from kalamos.training.job import Job
from kalamos.training.loop import Schedule, fit, start
from kalamos.training.signs.examples import Batch, Examples, Mixture, Texts, build_inventory
from kalamos.training.signs.network import SignNetwork
from kalamos.training.weights import load_weights

_FAR = -1e4  # a score that no softmax notices
_LEAST_STEPS = 150


class Settings(Struct, frozen=True):
    """What `--set` can change."""

    epochs: float = 20
    minutes: float | None = None
    rate: float = 4e-3
    matrix_rate: float | None = 2e-3
    weight_decay: float = 0.1
    dropout: float = 0.1
    batch: int = 6000
    width: int = Shape().width
    layers: int = len(Shape().dilations)
    least_grams: int = 5


FINE_TUNING = Settings(epochs=12, rate=6e-4, matrix_rate=None, weight_decay=0.0)


class Trainer:
    def __init__(
        self, job: Job, texts: Texts, dev: Texts | None, settings: Settings, mixture: Mixture
    ) -> None:
        self.job = job
        self.settings = settings
        self.device = start(job)
        base = Inventory.load(job.base) if job.base else None
        pattern = Shape().dilations
        dilations = tuple(pattern[depth % len(pattern)] for depth in range(settings.layers))
        self.shape = job.base.settings(Shape) if job.base else Shape(settings.width, dilations)
        self.inventory = build_inventory(texts.stream, base, settings.least_grams)
        self.network = SignNetwork(self.inventory, self.shape, settings.dropout)
        if job.base and base:
            self._inherit(SignNetwork(base, self.shape), job.base.read("network.onnx"))
        self.examples = Examples(texts, self.inventory, self.shape.margin, mixture)
        self.restores = mixture.restores
        # Dev is met as users' input is: bare glyphs to read, or an edition to restore.
        plain = Mixture(0.1, 0, float(self.restores), 0, 0, 0.1, 0, 0)
        self.dev = _fixed_batches(Examples(dev, self.inventory, self.shape.margin, plain)) if dev else []

    def _inherit(self, base: SignNetwork, exported: bytes) -> None:
        """Copy a base model's weights. Its tables come first in ours, and new rows keep their start."""
        if missing := load_weights(base, exported):
            raise ValueError(f"the base network lacks {missing}")
        with torch.no_grad():
            for ours, theirs in zip(self.network.parameters(), base.parameters(), strict=True):
                ours[: len(theirs)] = theirs
            self.network.glyphs.weight[len(base.glyphs.weight) :] = base.glyphs.weight[-1]

    def fit(self) -> None:
        settings = self.settings
        units = len(self.examples.tags)
        size = min(settings.batch, max(256, units // 40))
        epochs = settings.epochs
        if "epochs" not in self.job.overrides:
            epochs = max(epochs, math.ceil(_LEAST_STEPS / math.ceil(units / size)))
        schedule = Schedule(
            epochs,
            settings.rate,
            settings.matrix_rate,
            settings.minutes,
            weight_decay=settings.weight_decay,
            clip=1.0,
            patience=max(8, int(epochs / 2)),
        )
        batches = lambda random: self.examples.plan(size, random)  # noqa: E731
        fit(self.job, self.network, schedule, batches, self._loss, self._dev_score if self.dev else None)
        self.device = torch.device("cpu")

    def _run(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        outputs: tuple[Tensor, Tensor, Tensor] = self.network(*map(self._tensor, batch.inputs.values()))
        return outputs

    def _tensor(self, array: object) -> Tensor:
        return torch.as_tensor(array, device=self.device)

    def _loss(self, planned: tuple[list[Ints], int]) -> Tensor:
        batch = self.examples.batch(*planned)
        scores, joints, fills = self._run(batch)
        entropy = nn.functional.cross_entropy
        reading = self._reading_losses(batch, scores).sum()
        joining = entropy(joints, self._tensor(batch.joints), ignore_index=-1, reduction="sum")
        filling = entropy(fills, self._tensor(batch.hidden), reduction="sum")
        return (reading + 0.3 * joining + (1.0 if self.restores else 0.5) * filling) / len(joints)

    def _reading_losses(self, batch: Batch, scores: Tensor) -> Tensor:
        units, count = self._tensor(batch.inputs["units"]), len(batch.scored)

        def log_total(allowed: object) -> Tensor:
            kept = scores.masked_fill(~self._tensor(allowed), _FAR)
            top = scores.new_full((count,), _FAR).scatter_reduce(0, units, kept.detach().amax(1), "amax")
            return (
                top
                + scores.new_zeros(count).index_add(0, units, (kept - top[units, None]).exp().sum(1)).log()
            )

        return (log_total(batch.possible) - log_total(batch.right))[self._tensor(batch.scored)]

    def _dev_score(self) -> float:
        hits = []
        for batch in self.dev:
            scores, _, fills = (output.cpu().numpy() for output in self._run(batch))
            if self.restores:
                hits.append(fills.argmax(1) == batch.hidden)
                continue
            starts = batch.candidates.starts
            best, best_right = (
                np.maximum.reduceat(np.where(allowed, scores, _FAR).max(1), starts)
                for allowed in (batch.possible, batch.right)
            )
            hits.append((best == best_right)[batch.scored])
        return 100 * float(np.concatenate(hits).sum() / max(sum(map(len, hits)), 1))

    def calibrate(self) -> None:
        """Find the temperature at which the dev data is likeliest, and how much doubt is then usual."""
        if not self.dev:
            return
        with torch.no_grad():
            outputs = [(batch, self._run(batch)) for batch in self.dev]

        def loss(temperature: float) -> float:
            return sum(
                nn.functional.cross_entropy(
                    fills / temperature, self._tensor(batch.hidden), reduction="sum"
                ).item()
                if self.restores
                else self._reading_losses(batch, scores / temperature).sum().item()
                for batch, (scores, _, fills) in outputs
            )

        temperature = min(np.arange(0.8, 2.5, 0.05).round(2).tolist(), key=loss)
        doubts = []
        for batch, (scores, _, _) in outputs:
            _, probabilities = weigh(scores.numpy() / temperature, batch.possible, batch.candidates)
            best = np.maximum.reduceat(probabilities, batch.candidates.starts)
            doubts.append(1 - best[batch.inputs["glyphs"] >= FIRST_GLYPH])
        usual = round(float(np.concatenate(doubts).mean()), 3)
        self.shape = msgspec.structs.replace(self.shape, temperature=temperature, usual_doubt=usual)

    def files(self) -> dict[str, object]:
        # The ranges of int8 are fixed on a batch that shows every kind of input.
        sample = self.examples.batch(*self.examples.plan(8000, np.random.default_rng(0))[0])
        inputs = {name: torch.as_tensor(array) for name, array in sample.inputs.items()}
        if not len(sample.hidden):
            inputs["masked"] = torch.arange(len(sample.scored))
        axes: dict[str, Sequence[int]] = {name: [0] for name in inputs}
        exported = export(self.network, inputs, axes, ["scores", "joints", "fills"], fixed_ranges=True)
        return {"network.onnx": exported} | self.inventory.files()


def _fixed_batches(examples: Examples) -> list[Batch]:
    return [examples.batch(*planned) for planned in examples.plan(4000, np.random.default_rng(0))]
