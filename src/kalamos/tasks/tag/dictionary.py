"""What training saw of lemmas and their glosses, and quick ways to ask it and the lexicon."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

from msgspec import Struct

from kalamos.languages.tagging.base import Tagging
from kalamos.languages.tagging.lexicon import NO_TAG, Lexicon
from kalamos.models import Model
from kalamos.tasks.tag.network import Network

FILE = "dictionary.json.gz"
NO_LEMMA = "∅"  # stands for the lemma of a kind of word that has none, such as ORACC's numerals

Sense = tuple[str, str, int]  # part of speech, gloss, count

_COMMON = 3  # a rarer form's own tags would give its answer away in training


class Dictionary(Struct):
    senses: Mapping[str, tuple[Sense, ...]] = {}  # by lemma, the commonest first
    # By key and lemma, where that has several glosses: how often each of its senses has this form.
    form_senses: Mapping[str, tuple[int, ...]] = {}
    similar: Mapping[str, tuple[int, ...]] = {}  # by loose key: lemma number and count, again and again
    distant: Mapping[str, tuple[int, ...]] = {}  # the same by a key that dialects and inflections share
    headwords: list[str] = []  # lemmas that a word list has, and the training texts have not
    usual_glosses: dict[str, str] = {}  # for a part of speech whose words mostly share one, as names do
    capitals: dict[str, float] = {}  # by part of speech, the share of lemmas that have a capital
    names_broken_words: bool = False  # whether its editors gave even those a lemma, such as `X-iddin`


class Known(Struct, gc=False):
    """A form's counts. A tag is "" where training had none."""

    total: int
    lemmas: dict[str, int]
    tags: dict[str, int]
    pairs: dict[tuple[str, str], int]  # the commonest first


class Knowledge:
    def __init__(self, dictionary: Dictionary, lexicon: Lexicon, tags: list[str], tagging: Tagging) -> None:
        self.dictionary, self.lexicon, self._tags = dictionary, lexicon, tags
        self._tagging = tagging
        self.form = lru_cache(maxsize=1 << 13)(self._form)
        self._senses = lru_cache(maxsize=1 << 13)(lambda lemma: dictionary.senses.get(lemma, ()))
        self.kinds = lru_cache(maxsize=1 << 13)(self._kinds)
        self.gloss = lru_cache(maxsize=1 << 13)(self._gloss)
        self.kind = lru_cache(maxsize=1 << 13)(tagging.kind)

    @classmethod
    def of(cls, model: Model, network: Network) -> "Knowledge":
        dictionary = model.tables(FILE, Dictionary) if model.has(FILE) else Dictionary()
        return cls(dictionary, network.lexicon, network.vocabulary.tags, network.tagging)

    def usual_kind(self, key: str) -> str | None:
        form = self.form(key)
        return self.kind(next(iter(form.tags))) if form.total >= _COMMON else None

    def _form(self, key: str) -> Known:
        lemmas: dict[str, int] = {}
        tags: dict[str, int] = {}
        pairs = {}
        for lemma, number, count in self.lexicon.analyses(key):
            tag = "" if number == NO_TAG else self._tags[number]
            pairs[lemma, tag] = count
            lemmas[lemma] = lemmas.get(lemma, 0) + count
            tags[tag] = tags.get(tag, 0) + count
        return Known(sum(pairs.values()), lemmas, tags, pairs)

    def _kinds(self, lemma: str) -> dict[str, int]:
        """How often the lemma is each part of speech."""
        kinds: dict[str, int] = {}
        for kind, _, count in self._senses(lemma):
            kinds[kind] = kinds.get(kind, 0) + count
        return kinds

    def times(self, lemma: str, gloss: str | None) -> int:
        return sum(count for _, own, count in self._senses(lemma) if own == gloss)

    def _gloss(self, key: str, lemma: str, tag: str) -> tuple[tuple[str, float], ...]:
        """The lemma's glosses, each with its share; the form's own count for most."""
        senses, kind = self._senses(lemma), self.kind(tag)
        if not senses:
            usual = self.dictionary.usual_glosses.get(kind)
            return ((usual, 1.0),) if usual else ()
        fitting = [n for n, (known, gloss, _) in enumerate(senses) if gloss and known == kind]
        fitting = fitting or [n for n, (_, gloss, _) in enumerate(senses) if gloss]
        if len(fitting) == 1:
            return ((senses[fitting[0]][1], 1.0),)
        own = self.dictionary.form_senses.get(f"{key}\t{lemma}", ())
        overall = sum([count for _, _, count in senses])
        weights: dict[str, float] = {}
        for number in fitting:
            _, gloss, count = senses[number]
            weights[gloss] = weights.get(gloss, 0) + ((own[number] if own else 0) + 0.5 * count / overall)
        total = sum(weights.values())
        return tuple(
            sorted([(gloss, weight / total) for gloss, weight in weights.items()], key=lambda p: -p[1])
        )

    def similar(self, key: str) -> dict[str, int]:
        """The lemmas of forms that differ from this one in spelling alone, with their counts."""
        return self._lemmas(self.dictionary.similar.get(self._tagging.loose_key(key), ()))

    def distant(self, key: str) -> dict[str, int]:
        """The same for forms that differ in dialect or ending."""
        return self._lemmas(self.dictionary.distant.get(self._tagging.distant_key(key) or "", ()))

    def is_nameable(self, key: str) -> bool:
        return self.dictionary.names_broken_words or not self._tagging.is_broken(key)

    def is_attested(self, lemma: str) -> bool:
        return lemma in self.dictionary.senses or lemma in self._headwords

    @cached_property
    def _headwords(self) -> frozenset[str]:
        return frozenset(self.dictionary.headwords)

    def _lemmas(self, flat: tuple[int, ...]) -> dict[str, int]:
        return {
            self.lexicon.lemmas[number]: count for number, count in zip(flat[::2], flat[1::2], strict=True)
        }

    def resembling(self, lemmas: list[str]) -> list[tuple[str, ...]]:
        """For each, the known lemmas with its skeleton, the commonest first."""
        return [self._by_skeleton.get(skeleton, ()) for skeleton in self._tagging.skeletons(lemmas)]

    @cached_property
    def _by_skeleton(self) -> dict[str, tuple[str, ...]]:
        found: dict[str, tuple[str, ...]] = {}
        lemmas = [*self.dictionary.senses, *self.dictionary.headwords]
        for lemma, skeleton in zip(lemmas, self._tagging.skeletons(lemmas), strict=True):
            found[skeleton] = (*found.get(skeleton, ()), lemma)
        return found
