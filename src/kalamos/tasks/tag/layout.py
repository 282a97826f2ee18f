"""How well a tag fits a word's place on the tablet.

In an account, a name's case is seldom written. It follows from how its line opens and from a verb that may
stand many lines further down, which a network learns poorly from few texts.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np

from kalamos.document import Document, Word
from kalamos.tasks.arrays import Array, mix
from kalamos.tasks.tag.context import hashed
from kalamos.tasks.tag.dictionary import Knowledge
from kalamos.tasks.tag.passages import is_in
from kalamos.writing.sumerian import split_tag

FILE = "layout.npz"
SIZE = (1 << 20) - 3

_NUMBER = "#"
_COMMON = 3  # a rarer form's own tags would give its answer away in training


def features(
    documents: Sequence[Document], code: str, key: Callable[[str], str], known: Knowledge
) -> Iterator[tuple[Word, list[int]]]:
    """Each word with its hashed features."""

    def kind(form: str) -> str:
        counts = known.form(form)
        return (
            known.kind(next(iter(counts.tags))) if counts.total >= _COMMON else form[:1] * (form == _NUMBER)
        )

    for document in documents:
        placed = [
            ((number, sentence.tokens[word.token].line), word)
            for number, sentence in enumerate(document.sentences)
            for word in sentence.words
            if word.token is not None and is_in(code, word, document)
        ]
        lines = [[word for _, word in run] for _, run in groupby(placed, lambda pair: pair[0])]
        keys = [[_NUMBER if word.form[:1].isdecimal() else key(word.form) for word in line] for line in lines]
        verbs = [("", "")]  # from the last line upwards: the next two that end a line
        for line in reversed(keys):
            verbs.append((line[-1], verbs[-1][0]) if kind(line[-1]) == "V" else verbs[-1])
        around = [[""], *keys, [""]]
        for number, words in enumerate(lines):
            above, line, below = around[number : number + 3]
            (verb, later_verb), padded = verbs[len(lines) - number], ["", "", *line, ""]
            ending = line[-1].rpartition("-")[2]
            for place, word in enumerate(words):
                earlier, before, form, after = padded[place : place + 4]
                signs, is_last = form.split("-"), not after
                texts = (
                    is_last,
                    form,
                    signs[0],
                    signs[-1],
                    signs[-2:],
                    (len(signs), "{" in form),
                    before,
                    after,
                    (earlier, before),
                    (kind(before), kind(form), kind(after), not place, is_last),
                    (form, is_last, not place),
                    (form, before),
                    (form, after),
                    (form, verb),
                    (signs[-1], is_last),
                    (line[0], min(place, 3), is_last),
                    (ending, is_last),
                    (below[0], is_last, line[0] == _NUMBER),
                    (below[-1], is_last),
                    (above[0], is_last, not place),
                    (verb, is_last, kind(line[0])),
                    (verb, is_last, line[0]),
                    (later_verb, is_last, line[0] == _NUMBER),
                )
                yield word, [hashed(f"{n} {text}") for n, text in enumerate(texts)]


@lru_cache(maxsize=1 << 12)
def _classes(tag: str) -> tuple[int, int, int]:
    host, *chain = split_tag(tag)
    return hashed(tag), hashed(f"host {host}"), hashed(f"last {chain[-1:]}")


def weight_numbers(own: Array, tags: Sequence[str]) -> Array:
    """For rows of features, each with a tag: the weights whose sum is that tag's score."""
    classes = np.array(list(map(_classes, tags)), np.uint64)
    crossed = mix(classes[:, :, None], own[:, None, :]) % np.uint64(SIZE)
    numbers: Array = crossed.reshape(len(tags), -1).astype(np.int32)
    return numbers
