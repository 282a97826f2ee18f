"""Trains the shipped Greek model, which serves both `parse` and `tag`. Run greek_dictionary.py first.

A network learns from the treebanks and from other systems' output, and then from the treebanks and from
plain text. With a GPU, a far larger network does so beside it, and is then its teacher.

usage: python recipes/parse_grc.py [DATA] [-o FOLDER] [--effort gpu --device cuda]
"""

import gc
import os
import shutil
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import chain, cycle
from multiprocessing import get_context
from typing import NamedTuple

# Batches come in about a hundred shapes. Keeping each one's compiled code nearly doubles the speed.
os.environ |= {"ONEDNN_PRIMITIVE_CACHE_CAPACITY": "6000", "LRU_CACHE_CAPACITY": "6000"}

from greek_data import harmonised_examples, read_sentences, unlabelled_keys
from greek_lemma_weights import weigh_dictionary
from greek_silver import leading_conventions, pack, silver_examples, unpack
from shipping import card, command_line, stage
from tagger_runs import keep_weights

from kalamos.models import Credit
from kalamos.schemes.agdt.reshape import Shape
from kalamos.tasks.tag.train.data import Example
from kalamos.tasks.tag.train.trainer import TaggerTraining, TrainingSettings
from kalamos.tasks.tag.vectors import WordVectors
from kalamos.training.job import Job

# How often each treebank's sentences are met in an epoch: the nearer to papyri, the more often.
WEIGHTS = {"papyri": 3, "papygreek": 2, "leuven": 1.4, "harrington": 1, "gorman-leuven": 0.9}
WEIGHTS |= {"perseus": 0.75, "gorman": 0.75, "agdt": 0.6}
# The share of each silver set that an epoch meets: in pretraining; afterwards; and then without its labels.
SILVER = {"glaux": (1, 0.06, 0.02), "duke-papyri": (0.4, 0.02, 0.09)}
GOLD_PASSES = (2, 1)  # in an epoch of each phase
# In whose conventions that plain text is read.
READ_AS = {"duke-papyri": ("", "", "papygreek"), "glaux": ("", "gorman")}
# The shipped convention: that of Leuven, which has the empty name, moved towards the two largest others.
CONVENTION = {"": 0.5, "gorman": 0.3, "papygreek": 0.2}

CREDITS = [
    Credit("Sematia and PapyGreek treebanks", "CC BY-SA 4.0", "Vierros, Henriksson, Yordanova"),
    Credit("Pedalion treebanks", "CC BY-SA", "Keersmaekers, Van Hal"),
    Credit("Gorman treebanks", "CC BY-SA", "Vanessa Gorman"),
    Credit("Ancient Greek Dependency Treebank", "CC BY-SA", "Perseus Digital Library"),
    Credit("Harrington treebanks", "CC BY-SA", "Harrington"),
    Credit("Duke papyri, with automatic tags", "CC BY-SA 4.0", "Duke Databank; Keersmaekers, Depauw"),
    Credit("GLAUx texts, with automatic trees", "CC BY or BY-SA", "GLAUx; Perseus; First1KGreek"),
    Credit("Automatic lemmas of the Duke papyri and GLAUx", "CC BY or BY-SA", "Keersmaekers, Depauw; GLAUx"),
    Credit("Short definitions", "free use with credit", "Perseus Digital Library; Logeion (Helma Dik)"),
]


class Course(NamedTuple):
    """What differs from `TrainingSettings`: for the network, and for each of its two phases."""

    network: dict
    pretraining: dict
    training: dict


COURSES = {
    "sample": Course({"width": 32}, {"epochs": 1}, {"epochs": 1}),
    "cpu": Course(
        {},
        {"epochs": 1, "dropout": 0.1, "cool_down": 0.2},
        {"epochs": 9, "dropout": 0.2, "rate": 1.6e-3, "cool_down": 0.85, "minutes": 80},
    ),
    "gpu": Course(
        {"batch": 14_000},
        {"epochs": 24, "dropout": 0.15, "minutes": 9},
        {"epochs": 24, "dropout": 0.15, "rate": 1.3e-3, "minutes": 5.5},
    ),
}
TEACHERS = {
    "sample": Course({"width": 48}, {"epochs": 1}, {"epochs": 1}),
    "gpu": Course(
        {"batch": 14_000, "width": 640, "layers": 4},
        {"epochs": 16, "dropout": 0.25, "rate": 1.5e-3, "minutes": 5.5},
        {"epochs": 12, "dropout": 0.35, "rate": 8e-4, "minutes": 3},
    ),
}


class Data(NamedTuple):
    gold: list[Example]
    dev: list[Example]
    silver: list[Example]
    vectors: WordVectors

    def labelled(self, phase: int) -> list[Example]:
        silver = [example._replace(weight=SILVER[example.source][phase]) for example in self.silver]
        return self.gold * GOLD_PASSES[phase] + silver

    def unlabelled(self) -> list[Example]:
        sources = {name: cycle(own) for name, own in READ_AS.items()}
        return [
            Example(e.forms, source=next(sources[e.source]), weight=SILVER[e.source][2]) for e in self.silver
        ]


def read_data(given: Namespace) -> Data:
    gc.set_threshold(500_000)  # millions of lists stay alive, and each pass would visit them all
    greek, staged = given.data / "greek", partial(stage, given.output)
    files, sentences, rows = (1, 60, 500) if given.effort == "sample" else (None,) * 3
    treebanks = cache(partial(read_sentences, Job("parse", [], given.output), greek, most_files=files))

    def gold(split: str) -> dict:
        return {
            key: pack(own[:sentences]) for key, own in harmonised_examples(treebanks(split), Shape()).items()
        }

    def silver() -> list:
        conventions = leading_conventions(treebanks("train"))
        return [pack(silver_examples(greek, name, conventions, rows)) for name in SILVER]

    def vectors() -> WordVectors:
        from kalamos.tasks.tag.train.vectors import text_vectors

        return text_vectors(unlabelled_keys(greek, rows))

    train, dev = (staged(split, partial(gold, split)) for split in ("train", "dev"))
    packed = staged("silver", silver)
    treebanks.cache_clear()
    learnt = staged("vectors", vectors)
    return Data(
        [
            example._replace(weight=WEIGHTS[name])
            for (_, name), own in train.items()
            for example in unpack(own)
        ],
        list(chain(*map(unpack, dev.values()))),
        list(chain(*map(unpack, packed))),
        learnt,
    )


def untrained(given: Namespace, data: Data, course: Course) -> TaggerTraining:
    description = "Ancient Greek papyri and literature: AGDT trees, lemmas and morphology"
    job = Job("parse", [], given.output, device=given.device, card=card("parse-grc", description, CREDITS))
    settings = TrainingSettings(spelling="greek", **course.network)
    return TaggerTraining(job, settings, data.gold, data.dev, data.vectors, other_sources=list(SILVER))


def train_teacher(given: Namespace) -> dict:
    data, course = read_data(given), TEACHERS[given.effort]
    training = untrained(given, data, course)
    training.fit(data.labelled(0), "teacher-pretraining", **course.pretraining)
    training.fit(data.labelled(1), "teacher-training", data.unlabelled(), **course.training)
    return training.weights()


def learn(given: Namespace, data: Data, training: TaggerTraining) -> None:
    course, teacher = COURSES[given.effort], None
    with ProcessPoolExecutor(1, get_context("spawn")) as beside:
        taught = beside.submit(train_teacher, given) if given.effort in TEACHERS else None
        training.fit(data.labelled(0), "pretraining", **course.pretraining)
        if taught:
            teacher = untrained(given, data, TEACHERS[given.effort])
            teacher.take_weights(taught.result())
    training.fit(
        data.labelled(1), "training", data.unlabelled(), teacher and teacher.network, **course.training
    )


def main(given: Namespace) -> None:
    data = read_data(given)
    training = untrained(given, data, COURSES[given.effort])
    keep_weights(training, partial(learn, given, data, training))
    training.blend_sources(
        {name: share for name, share in CONVENTION.items() if name in training.vocabulary.sources}
    )
    model = training.save("grc", scheme="agdt", other_tasks=["tag"])
    weigh_dictionary(model, data.dev)
    shutil.rmtree(training.job.checkpoint)


if __name__ == "__main__":
    main(command_line("parse-grc").parse_args())
