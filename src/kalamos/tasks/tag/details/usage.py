"""How the training texts use each lemma."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from math import log

from msgspec import Struct

from kalamos.hashing import hash_feature, hash_key
from kalamos.languages.tagging.base import Tagging
from kalamos.languages.tagging.offers import NOTHING, Offer, only, packed, size_class
from kalamos.tasks.tag.details.text import Kind

FILE = "usage.json.gz"
_MOST_SENSES = 6


class Entry(Struct, omit_defaults=True, gc=False):
    """Counts, the commonest first. A meaning is a part of speech, a gloss and a sense, with tabs between."""

    normals: dict[str, dict[str, int]] = {}  # by a form's key
    meanings: dict[str, int] = {}
    form_meanings: dict[str, dict[int, int]] = {}  # by key and place in `meanings`, if there are several


class Record(Struct, gc=False):
    """What only a reader of the dictionary needs."""

    spellings: dict[str, int] = {}
    periods: dict[str, int] = {}


class Usage(Struct):
    entries: Mapping[str, Entry] = {}  # by lemma
    records: Mapping[str, Record] = {}


UNUSED = Entry()


class Senses:
    """Of one lemma."""

    def __init__(self, lemma: str, entry: Entry) -> None:
        self._by_key, overall = entry.form_meanings, sum(entry.meanings.values())
        meanings = []
        for meaning, count in entry.meanings.items():
            name, (kind, guide, _) = f"{lemma}\t{meaning}", meaning.split("\t")
            hashes = hash_key(name), hash_key(name.rpartition("\t")[0])
            rarity = size_class(overall // count)
            meanings.append((meaning, kind, guide, 0.5 * count / overall, rarity, *hashes))
        self._meanings = tuple(meanings)

    def offer(self, key: str, pos: str, gloss: str | None = None) -> Offer:
        """Meanings. `gloss` is one that a person gave."""
        if len(self._meanings) == 1 and not gloss:  # most lemmas
            return only(self._meanings[0][0])
        own, values, priors, traits = self._by_key.get(key, {}), [], [], []
        size, asked = size_class(sum(own.values())), hash_feature(pos)
        for place, (meaning, kind, guide, share, rarity, name, word) in enumerate(self._meanings):
            if guide == gloss if gloss else place < _MOST_SENSES or place in own:
                times = own.get(place, 0)
                values.append(meaning)
                priors.append(log(times + share) - 2 * (kind != pos))
                fit = rarity << 2 | (kind == pos) << 1 | (size > 0)
                traits += [name, word, size << 8 | times.bit_length(), fit, name ^ asked]
        return packed(values, priors, traits, size > 0 or len(values) == 1)


class Offers:
    """Works out each lemma once."""

    def __init__(self, entries: Mapping[str, Entry], tagging: Tagging) -> None:
        self._entries, self._tagging = entries, tagging
        self._of = lru_cache(maxsize=1 << 12)(self._of_lemma)
        self.normals = lru_cache(maxsize=1 << 13)(self._normals)
        self.senses = lru_cache(maxsize=1 << 13)(self._senses)

    def _of_lemma(self, lemma: str) -> tuple[Callable[[str, str], Offer], Senses]:
        entry = self._entries.get(lemma, UNUSED)
        return self._tagging.normaliser(lemma, entry.normals), Senses(lemma, entry)

    def _normals(self, kind: Kind) -> Offer:
        return self._of(kind.lemma)[0](kind.key, kind.tag) if kind.lemma else NOTHING

    def _senses(self, kind: Kind, gloss: str | None = None) -> Offer:
        return self._of(kind.lemma)[1].offer(kind.key, self._tagging.kind(kind.tag), gloss)
