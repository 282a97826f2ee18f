"""Finds the lemma of a new Greek form by analogy: a known stem, with an ending that suits its tag.

Stems and endings are not a grammarian's. An ending is any that many forms with one tag share, and a stem
is what such an ending leaves of a known form. A compound verb also teaches its simple verb, and the reverse.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from kalamos.tasks.tag.lexicon import Lexicon
from kalamos.writing.greek.forms import without_accents
from kalamos.writing.greek.verbs import compound, split_preverbs, unaugmented

FILE = "paradigms.json.gz"

_LONGEST_ENDING = 9
_USUAL = 0.02  # the share of a tag's forms that an ending needs
_LEMMAS_OF_A_STEM = 4


class Analogy(NamedTuple):
    lemma: str
    share: float  # of the known forms with this stem, those that have the lemma
    stem: int  # its length
    preverbs: int
    augmented: bool


def bare(word: str) -> str:
    return without_accents(word).lower().replace("ς", "σ")


def is_verb(lemma: str) -> bool:
    return lemma.endswith(("ω", "μαι", "μι", "μί")) and lemma[0].islower()


class Paradigms(Struct):
    endings: dict[int, frozenset[str]]  # by tag
    stems: dict[str, list[int]]  # lemma and count, again and again

    def analogies(self, key: str, tag: int, lemmas: list[str]) -> Iterator[Analogy]:
        for preverbs, rest in split_preverbs(bare(key)):
            for letters in (rest, *unaugmented(rest)):
                for stem in _stems(letters, self.endings.get(tag, frozenset())):
                    flat = self.stems.get(stem, [])
                    total = sum(flat[1::2]) + 1
                    for number, count in zip(flat[::2], flat[1::2], strict=True):
                        if not preverbs or is_verb(lemmas[number]):
                            lemma = compound(preverbs, lemmas[number])
                            yield Analogy(lemma, count / total, len(stem), len(preverbs), letters != rest)


def _stems(letters: str, endings: frozenset[str]) -> list[str]:
    cuts = range(max(1, len(letters) - _LONGEST_ENDING), len(letters))
    return [letters[:cut] for cut in cuts if letters[cut:] in endings]


def learn_paradigms(lexicon: Lexicon) -> Paradigms:
    words = [(bare(key), lemma, tag) for key in lexicon.forms for lemma, tag, _ in lexicon.analyses(key)]
    endings = _usual_endings(words)
    numbers = {lemma: number for number, lemma in enumerate(lexicon.lemmas)}
    counts = Counter(lemma for _, lemma, _ in words)
    verbs = {bare(lemma): lemma for lemma, _ in reversed(counts.most_common()) if is_verb(lemma)}

    @cache
    def simple_verbs(lemma: str) -> dict[tuple[str, ...], str]:
        splits = split_preverbs(bare(lemma)) if is_verb(lemma) else ()
        return {preverbs: verbs[rest] for preverbs, rest in splits if preverbs and rest in verbs} | {
            (): lemma
        }

    stems: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for form, lemma, tag in words:
        for preverbs, rest in split_preverbs(form, 2 * is_verb(lemma)):
            if verb := simple_verbs(lemma).get(preverbs):
                # ἔθρεψα also teaches θρεψ, but ἔλθω does not teach λθ.
                plain = [own for own in unaugmented(rest) if is_verb(verb) and _fits(own, rest, bare(verb))]
                for stem in {stem for letters in (rest, *plain) for stem in _stems(letters, endings[tag])}:
                    stems[stem][numbers[verb]] += 1
    table = {
        stem: [n for pair in stems[stem].most_common(_LEMMAS_OF_A_STEM) for n in pair]
        for stem in sorted(stems)
    }
    return Paradigms(endings, table)


def _fits(plain: str, augmented: str, verb: str) -> bool:
    return plain[:1] == verb[0] or (augmented[0] == "ε" != verb[0] and augmented.endswith(plain))


def _usual_endings(words: list[tuple[str, str, int]]) -> dict[int, frozenset[str]]:
    by_tag: defaultdict[int, list[str]] = defaultdict(list)
    for form, _, tag in words:
        by_tag[tag].append(form)
    usual = {}
    for tag, forms in by_tag.items():
        counts = Counter(form[-n:] for form in forms for n in range(1, min(len(form), _LONGEST_ENDING + 1)))
        usual[tag] = frozenset(e for e, count in counts.items() if count >= max(2, _USUAL * len(forms)))
    return usual
