"""Learns to tell Greek literature from documents, which alone can be dated."""

import lzma
import random
from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

import kalamos
from kalamos.document import Document, Line
from kalamos.models import pack_arrays
from kalamos.options import ReadOptions, ignore
from kalamos.tasks.date.terms import prepare, terms_of
from kalamos.tasks.date.undatable import undatability, vocabulary_of

PASSAGES, PAPYRI = 6, 12_000  # of each work, and in all
LEAST_TEXTS = 3  # that have a word
REFUSED = 0.002  # the share of dev papyri that may be taken for literature


def hashes_of(document: Document) -> np.ndarray:
    prepare(document, ReadOptions(lang="grc"))
    return terms_of(document).hashes


def passages(greek: Path, most: int | None) -> list[list[np.ndarray]]:
    """By work, of all the lengths that papyri have."""
    works, chance = defaultdict(list), random.Random(0)
    with lzma.open(greek / "unlabelled/glaux-text.tsv.xz", "rt", encoding="utf-8") as rows:
        for work, text in (row.rstrip("\n").split("\t") for row in islice(rows, 1, most)):
            works[work].append(text.replace(" -", "").replace("- ", ""))

    def passage(sentences: list[str]) -> np.ndarray:
        start = chance.randrange(len(sentences))
        text = " ".join(sentences[start : start + chance.choice((1, 2, 4, 8))])
        return hashes_of(Document(language="grc", lines=[Line(text)]))

    return [[passage(own) for _ in range(PASSAGES)] for own in works.values()]


def undatable(greek: Path, train: Path, dev: Path, most: int | None) -> bytes:
    """The content of the model's file. `train` and `dev` are tables of papyri."""
    works = passages(greek, most)
    held = [own for work in works[9::10] for own in work]
    literature = [own for number, work in enumerate(works) if number % 10 != 9 for own in work]
    learnt, checked = (list(kalamos.read(table, report=ignore)) for table in (train, dev))
    papyri = map(hashes_of, learnt[:: 1 + len(learnt) // PAPYRI])
    words, shares = zip(*map(vocabulary_of, (*literature, *papyri)), strict=True)
    hashes, columns, counts = np.unique(np.concatenate(words), return_inverse=True, return_counts=True)
    sizes, is_kept = list(map(len, words)), counts >= LEAST_TEXTS
    table = csr_array((np.repeat(shares, sizes), columns, np.cumsum([0, *sizes])))[:, is_kept]
    fitted = LogisticRegression(C=30, max_iter=300).fit(table, np.arange(len(words)) < len(literature))
    stored = {"hashes": hashes[is_kept], "weights": fitted.coef_[0].astype(np.float16), "threshold": 0}
    stored["threshold"] = np.quantile([undatability(stored, hashes_of(own)) for own in checked], 1 - REFUSED)
    told = sum(undatability(stored, own) > 0 for own in held)
    print(f"{told} of {len(held)} passages of other works are told from papyri")
    return pack_arrays(**stored)
