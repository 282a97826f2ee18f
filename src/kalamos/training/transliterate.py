"""`kalamos train transliterate`."""

import msgspec
import numpy as np

from kalamos.errors import KalamosError
from kalamos.models import Model, pack_arrays, save_model
from kalamos.tasks.base import resolve
from kalamos.tasks.transliterate import attestations
from kalamos.training.job import Job
from kalamos.training.signs.data import gather, languages_of


def train(job: Job) -> Model:
    if job.engine in (None, "neural"):
        return train_reader(job)
    published: Model = resolve("kalamos.training.published_readers:train")(job)
    return published


def train_reader(job: Job) -> Model:
    """Train the sign network to read. On text that only has spaces, it learns only to divide words."""
    from kalamos.training.signs.examples import Mixture, Texts
    from kalamos.training.signs.trainer import FINE_TUNING, Settings, Trainer

    settings = job.settings(FINE_TUNING if job.base else Settings())
    documents, dev = gather(job)
    texts = Texts(documents)
    if job.task == "transliterate" and not any(texts.stream.tags):
        raise KalamosError("the data holds no readings that a person gave")
    trainer = Trainer(job, texts, Texts(dev) if dev else None, settings, Mixture())
    trainer.fit()
    trainer.calibrate()
    language, *others = languages_of(job, documents)
    manifest = job.manifest(
        language,
        "neural",
        other_languages=others,
        other_tasks=["segment"] if job.task == "transliterate" else [],
        scheme="oracc",
        settings=msgspec.to_builtins(trainer.shape),
    )
    seen = texts.line_hashes()
    if job.base and "lines.npz" in job.base.manifest.files:
        seen = np.union1d(seen, job.base.arrays("lines.npz")["hashes"])
    attested = attestations.count_attestations(documents, trainer.inventory.readings, job.base)
    extras = {"lines.npz": pack_arrays(hashes=seen), attestations.FILE: attested}
    return save_model(job.output, manifest, trainer.files() | extras)
