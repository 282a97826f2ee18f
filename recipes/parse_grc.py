"""Trains the shipped Greek model, which serves both `parse` and `tag`.

usage: python recipes/parse_grc.py [DATA] [OUTPUT]
"""

import os
import shutil
import sys
from pathlib import Path

# Batches come in about a hundred shapes. Keeping each one's compiled code nearly doubles the speed.
os.environ |= {"ONEDNN_PRIMITIVE_CACHE_CAPACITY": "6000", "LRU_CACHE_CAPACITY": "6000"}

from greek_data import harmonised_examples, read_sentences, unlabelled_keys

from kalamos.models import Credit
from kalamos.training.job import Job
from kalamos.training.tagger import TaggerTraining, TrainingSettings
from kalamos.training.tagger_data import Example
from kalamos.training.vectors import text_vectors
from kalamos.trees.reshape import Shape

# How often each treebank's sentences are met in an epoch: the nearer to papyri, the more often.
WEIGHTS = {"papyri": 3, "papygreek": 2, "leuven": 1.4, "harrington": 1, "gorman-leuven": 0.9}
WEIGHTS |= {"perseus": 0.75, "gorman": 0.75, "agdt": 0.6}
FINAL_WEIGHTS = {"papyri": 3, "papygreek": 2, "leuven": 1, "harrington": 0.7, "gorman-leuven": 0.55}
FINAL_WEIGHTS |= {"perseus": 0.4, "gorman": 0.45, "agdt": 0.35}
DEV = (("papyri", "papyri"), ("papygreek", "papygreek"), ("prose", "leuven"))

CARD = {
    "name": "parse-grc",
    "description": "Ancient Greek papyri and literature: AGDT trees, lemmas and morphology",
    "licence": "CC BY-SA 4.0",
    "data": [
        Credit("Sematia and PapyGreek treebanks", "CC BY-SA 4.0", "Vierros, Henriksson, Yordanova"),
        Credit("Pedalion treebanks", "CC BY-SA", "Keersmaekers, Van Hal"),
        Credit("Gorman treebanks", "CC BY-SA", "Vanessa Gorman"),
        Credit("Ancient Greek Dependency Treebank", "CC BY-SA", "Perseus Digital Library"),
        Credit("Harrington treebanks", "CC BY-SA", "Harrington"),
        Credit("Duke papyri, for word vectors", "CC BY-SA 4.0", "Duke Databank; Keersmaekers, Depauw"),
        Credit("GLAUx texts, for word vectors", "CC BY or BY-SA", "GLAUx; Perseus; First1KGreek"),
    ],
}


def weighted(treebanks: dict[tuple[str, str], list[Example]], weights: dict[str, float]) -> list[Example]:
    return [e._replace(weight=weights[name]) for (_, name), own in treebanks.items() for e in own]


def main(data: str = "../shared/data", output: str = "src/kalamos/models/bundled/parse-grc") -> None:
    greek = Path(data) / "greek"
    job = Job("parse", [], Path(output), card=CARD)
    vectors = text_vectors(unlabelled_keys(greek))
    train, dev = (
        harmonised_examples(read_sentences(job, greek, split), Shape()) for split in ("train", "dev")
    )
    examples = weighted(train, WEIGHTS)
    settings = TrainingSettings(spelling="greek", epochs=16)
    training = TaggerTraining(job, settings, examples, [e for key in DEV for e in dev[key]], vectors)
    training.fit(examples)
    training.fit(weighted(train, FINAL_WEIGHTS), "papyri", epochs=3, rate=4e-4)
    training.save("grc", scheme="agdt", other_tasks=["tag"])
    shutil.rmtree(job.checkpoint)


if __name__ == "__main__":
    main(*sys.argv[1:])
