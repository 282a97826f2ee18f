"""The Greek treebanks and unlabelled text, as the Greek recipe and benchmarks read them."""

import lzma
import random
import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

from kalamos import formats
from kalamos.tasks.tag.spelling import greek_key
from kalamos.training.job import Job
from kalamos.training.parse import example_of, sound_trees
from kalamos.training.tagger_data import Example
from kalamos.trees.harmonise import WordConventions, harmonise
from kalamos.trees.reshape import Shape
from kalamos.trees.tree import Tree
from kalamos.writing.greek.forms import GAP

SETS = ("papyri", "papygreek", "prose", "poetry")
# The treebanks that already follow the conventions of the Leuven team.
LEADING = ("papyri", "leuven", "harrington")

Treebanks = dict[tuple[str, str], list[Tree]]  # by set and treebank


def treebank_of(part: str, file: str) -> str:
    if found := re.search(r"dendrosearch/\w+_([A-Za-z]+)\.xml", file):
        return {"Gorman": "gorman-leuven"}.get(found[1], found[1].lower())
    folder = re.search(r"(gorman|agdt|pedalion)/", file)
    return part if not folder else "leuven" if folder[1] == "pedalion" else folder[1]


def read_trees(job: Job, greek: Path, split: str, sets: tuple[str, ...] = SETS) -> Treebanks:
    """The harmonised trees of one split."""
    treebanks: Treebanks = {}
    for part in sets:
        for document in formats.read([greek / part / f"{split}.zip"], "agdt", job.options):
            trees = [tree for _, tree in sound_trees(job, [document])]
            for tree in trees:
                harmonise(tree)
            treebanks.setdefault((part, treebank_of(part, document.origin)), []).extend(trees)
    return treebanks


def align_words(treebanks: Treebanks) -> None:
    """Give the other treebanks the leading ones' tags and lemmas."""
    conventions = WordConventions(
        t for (_, name), trees in treebanks.items() if name in LEADING for t in trees
    )
    for (_, name), trees in treebanks.items():
        for tree in () if name in LEADING else trees:
            conventions.apply(tree)


def examples_by_treebank(treebanks: Treebanks, shape: Shape) -> dict[tuple[str, str], list[Example]]:
    return {
        (part, name): [
            example_of(tree, shape)._replace(source="" if name in LEADING else name) for tree in trees
        ]
        for (part, name), trees in treebanks.items()
    }


@cache
def plain_token(token: str) -> str:
    """Without the marks of the Duke table, such as `|gap=9|` and `η|num=8|`."""
    return GAP if "|gap" in token or GAP in token else re.sub(r"\|[^|]*\||\?", "", token)


def unlabelled(greek: Path, name: str) -> Iterator[list[str]]:
    """The tokens of each sentence of `duke-papyri` or `glaux-text`, with one token for a run of gaps."""
    with lzma.open(greek / "unlabelled" / f"{name}.tsv.xz", "rt", encoding="utf-8") as rows:
        for row in rows:
            tokens = filter(
                None, map(plain_token, row.split("\t")[2 if name == "duke-papyri" else 1].split())
            )
            yield [t for token, run in groupby(tokens) for t in ([token] if token == GAP else run)]


def unlabelled_keys(greek: Path) -> list[list[str]]:
    key = cache(greek_key)
    sentences = [
        list(map(key, tokens)) for name in ("duke-papyri", "glaux-text") for tokens in unlabelled(greek, name)
    ]
    random.Random(0).shuffle(sentences)
    return sentences
