"""The speed of the readers and writers that tagging and parsing use, for docs/figures/formats.md."""

import argparse
import random
import time
from pathlib import Path

from tables import print_table

from kalamos import formats
from kalamos.document import Guess
from kalamos.options import Options
from kalamos.writing.greek.sentences import split_sentences

QUIET = Options(report=lambda fault: None, notify=lambda message: None)
TAGGED, PARSED = ("lemma", "pos", "gloss"), ("lemma", "tag", "head", "relation")


def read(*paths):
    return list(formats.read(paths, options=QUIET))


def split(text):
    documents = formats.parse(text, "text")
    for document in documents:
        split_sentences(document)
    return documents


def guessed(documents, fields):
    """Make the fields a model's, so that each is written with its mark."""
    rng = random.Random(0)
    for word in words(documents):
        for field in fields:
            if getattr(word, field) is not None:
                word.propose(field, getattr(word, field), Guess("model", round(rng.random() ** 0.1, 4)))
    return documents


def words(documents):
    return [word for document in documents for sentence in document.sentences for word in sentence.words]


def cases(data):
    """Each is a name, and a function that gives the documents that it has read or written."""

    def writing(documents, format):
        return lambda: [d for d in documents if formats.render([d], format, QUIET)]

    oracc = [data / "akkadian/oracc/test" / f"{project}.zip" for project in ("saao", "rinap")]
    tablets = [data / "hittite/undisambiguated/KBo 32.14.xml", data / "hittite/tlhdig"] * 5
    prose = data / "greek/prose/test.zip"
    yield "Read ORACC JSON, zipped", lambda: read(*oracc)
    yield "Read CDLI-CoNLL, zipped", lambda: read(data / "sumerian")
    yield "Read TLHdig", lambda: read(*tablets)
    yield "Read AGDT, zipped", lambda: read(prose)
    yield "Read CoNLL-U, zipped", lambda: read(data / "greek/ud-perseus/test.zip")
    trees = read(prose)
    text = "".join(formats.render([document], "text", QUIET) for document in trees)
    yield "Split Greek text", lambda: split(text)
    yield "Write tagged CoNLL-U", writing(guessed(read(*oracc), TAGGED), "conllu")
    yield "Write TLHdig back", writing(guessed(read(*tablets), ("chosen", "tag", *TAGGED)), "tlhdig")
    yield "Write parsed AGDT back", writing(guessed(trees, PARSED), "agdt")
    for document in trees:
        document.source = None
    for word in words(trees):
        word.extra = None
    yield "Write parsed AGDT anew", writing(trees, "agdt")
    yield "Write parsed CoNLL-U", writing(trees, "conllu")


def speed(work):
    start = time.process_time()
    documents = work()
    seconds = time.process_time() - start
    count = len(words(documents))
    return f"{count:,}", f"{round(count / seconds, -3):,.0f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    rows = [[name, *speed(work)] for name, work in cases(parser.parse_args().data)]
    print_table("Readers and writers", ["", "Words", "Words a CPU second"], rows)
