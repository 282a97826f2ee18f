"""`kalamos train restore`. A reader makes a good `--base`: it is the same network."""

import msgspec

from kalamos.errors import KalamosError
from kalamos.models import Model, pack_arrays, save_model
from kalamos.tasks.restore.phrases import IN_CORPUS, Phrases, sign_keys
from kalamos.tasks.restore.ranking import JUDGE, Ranker
from kalamos.tasks.transliterate import attestations
from kalamos.training.job import Job
from kalamos.training.signs.data import gather, languages_of
from kalamos.training.signs.examples import Mixture, Texts
from kalamos.training.signs.judge import train_judge
from kalamos.training.signs.trainer import FINE_TUNING, Settings, Trainer

_EDITIONS = Mixture(
    single_lines=0.08,
    unrelated_lines=0.02,
    all_given=0.94,
    some_given=0.06,
    masked=0.15,
    masked_in_given=0.22,
)


def train(job: Job) -> Model:
    base = job.base if job.base and job.base.manifest.task == "restore" else None
    settings = job.settings(FINE_TUNING if base else Settings())
    documents, dev = gather(job)
    texts = Texts(documents)
    if not any(texts.stream.tags):
        raise KalamosError("the data holds no readings that a person gave")
    trainer = Trainer(job, texts, Texts(dev) if dev else None, settings, _EDITIONS)
    trainer.fit()
    trainer.calibrate()
    phrases = Phrases.count(sign_keys(texts.stream)[0], IN_CORPUS)
    if base:
        phrases = phrases.joined(Phrases.load(base.arrays("phrases.npz")))
    language, *others = languages_of(job, documents)
    shape = msgspec.to_builtins(trainer.shape)
    manifest = job.manifest(language, "neural", other_languages=others, scheme="oracc", settings=shape)
    attested = attestations.count_attestations(documents, trainer.inventory.readings, job.base)
    files = trainer.files() | {attestations.FILE: attested, "phrases.npz": pack_arrays(**phrases.stored())}
    if base and JUDGE in base.manifest.files:
        files[JUDGE] = base.read(JUDGE)
    elif judge := train_judge(job, Ranker(save_model(job.checkpoint / "draft", manifest, files)), dev):
        files[JUDGE] = judge
    return save_model(job.output, manifest, files)
