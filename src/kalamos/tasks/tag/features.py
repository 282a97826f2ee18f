"""What a tagger knows, and the encoding of forms that serves both training and inference."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from kalamos.document import Word
from kalamos.tasks.tag.lexicon import Lexicon
from kalamos.tasks.tag.spelling import SPELLINGS, SpellingName
from kalamos.tasks.tag.vectors import WordVectors

VOCABULARY_FILE = "vocabulary.json.gz"
FIELD_SEPARATOR = "\t"
ROOT = "\x02"  # the form that stands before every sentence
CAPITAL = "\x03"  # put before the key of a name
WINDOW = 200  # a longer sentence is cut up, so that time and memory grow linearly
PADDING, UNKNOWN = 0, 1
_FRONT = 6  # characters kept from the start of a form that is too long


class TaggerSettings(Struct, kw_only=True):
    spelling: SpellingName = "plain"
    fields: tuple[str, ...] = ("tag",)  # those of a Word that are predicted together as its tag
    characters: int = 20  # of each form
    width: int = 256  # of a form's encoding, and of each direction of the recurrent layers
    layers: int = 3
    temperatures: dict[str, float] = {}  # for "tag", "head" and "label"
    # For the parser head:
    coordination: int = 5
    reduce_ellipsis: bool = False
    single_root: bool = False


class Vocabulary(Struct):
    """Every list only grows in fine-tuning, so that a number keeps its meaning."""

    characters: list[str] = []  # numbered from 2
    words: list[str] = []  # the keys with an embedding of their own, numbered from 1
    sources: list[str] = []  # the treebanks; predictions follow the conventions of the first
    tags: list[str] = []
    labels: list[str] = []  # of arcs; a model without any has no parser head
    edits: list[list[str]] = []  # the values of each part of an Edit


def tag_of(word: Word, fields: Sequence[str]) -> str | None:
    """The fields that a person gave, as one tag."""
    values = [getattr(word, field) if word.is_given(field) else "" for field in fields]
    return FIELD_SEPARATOR.join(values) if any(values) else None


def tag_slots(tags: Sequence[str]) -> list[list[str]]:
    """The parts of each tag, as the data suggests: nine places, `Case=Nom|...` or `N.GEN.ABL`."""
    fields = [tag.split(FIELD_SEPARATOR) for tag in tags]
    positional = [len({len(value) for value in column if value}) == 1 for column in zip(*fields, strict=True)]
    return [
        [
            f"{field}:{slot}"
            for field, value in enumerate(values)
            for slot in _slots(value, positional[field] and "-" in value)
        ]
        for values in fields
    ]


def _slots(value: str, positional: bool) -> list[str]:
    if "=" in value:
        return value.split("|")
    return [f"{place}{part}" for place, part in enumerate(value if positional else value.split("."))]


def tag_kinds(tags: Sequence[str]) -> list[str]:
    """The first slot of each tag: its part of speech."""
    return [slots[0] for slots in tag_slots(tags)]


class Forms(NamedTuple):
    """The form encoder's inputs, a row for each form."""

    characters: NDArray[np.int32]  # aligned right, so that an ending is always in the same place
    words: NDArray[np.int32]
    vectors: NDArray[np.float32]


class FormEncoder:
    def __init__(
        self, settings: TaggerSettings, vocabulary: Vocabulary, lexicon: Lexicon, vectors: WordVectors
    ) -> None:
        self.key, self._has_capital = SPELLINGS[settings.spelling]
        self._width = settings.characters
        self._lexicon = lexicon
        self._vectors = vectors
        self._words = {key: number for number, key in enumerate(vocabulary.words, 1)}
        points = [ord(character) for character in vocabulary.characters]
        self._characters = np.full(max(points) + 2, UNKNOWN, np.int32)
        self._characters[points] = np.arange(len(points)) + UNKNOWN + 1
        self._characters[0] = PADDING

    def encode(self, forms: Sequence[str]) -> Forms:
        keys = [self.key(form) for form in forms]
        text = "".join(map(self._spelt, forms, keys))
        points = np.frombuffer(text.encode("utf-32-le"), np.uint32).reshape(len(forms), self._width)
        return Forms(
            self._characters.take(points, mode="clip"),
            np.array([self._words.get(key, 0) for key in keys], np.int32),
            self._vectors.look_up(keys),
        )

    def is_attested(self, form: str) -> bool:
        """Whether the unlabelled text has the form."""
        return self._vectors.has(self.key(form))

    def _spelt(self, form: str, key: str) -> str:
        if self._has_capital:
            # Only an unknown word's own capital counts, so a known one is analysed alike either way.
            name = self._lexicon.is_name(key)
            if self._has_capital(form) if name is None else name:
                key = CAPITAL + key
        if len(key) > self._width:
            key = key[:_FRONT] + key[_FRONT - self._width :]
        return key.rjust(self._width, "\0")
