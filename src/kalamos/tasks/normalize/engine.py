"""Runs a speller over documents: everything that the engines have in common."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Protocol

import numpy as np

from kalamos.document import Candidate, Document, Guess, Token
from kalamos.errors import KalamosError
from kalamos.models import Model
from kalamos.options import Options
from kalamos.tasks.arrays import starts_of
from kalamos.tasks.normalize.exceptions import read_exceptions
from kalamos.tasks.normalize.median import median
from kalamos.tasks.normalize.prepare import foreign_tokens
from kalamos.tasks.normalize.ranking import ContextSpeller
from kalamos.tasks.normalize.settings import DEFAULT_ENGINE, PAPER_ENGINES, Tuning
from kalamos.tasks.normalize.tables import Tables
from kalamos.tasks.normalize.text import MARGIN, Choices, Numbering, Text, bounded
from kalamos.tasks.normalize.words import is_word, key_of, respell, script_of
from kalamos.writing.greek.crasis import split_crasis
from kalamos.writing.greek.forms import has_greek
from kalamos.writing.greek.sentences import DELETED
from kalamos.writing.prose import KEPT

USER = "lexicon"
"""The source named in the guess of a word that the user's lexicon decided."""

_WINDOW = 8000  # tokens spelt at once
_OVERLAP = 16  # more than any feature looks to either side
_CERTAIN = 1.0
_SETTLED = frozenset((DELETED, KEPT))

_key_of = lru_cache(maxsize=1 << 16)(key_of)


class Speller(Protocol):
    def spell(self, text: Text) -> Choices:
        """Spell every word of a text that has one."""


def tables_of(model: Model) -> Tables:
    return Tables(lambda name: model.arrays(f"{name}.npz"))


class Ensemble:
    """Gives each word the median string of its members' spellings."""

    def __init__(self, members: Sequence[Speller]) -> None:
        self._members = members

    def spell(self, text: Text) -> Choices:
        results = [member.spell(text) for member in self._members]
        firsts = [starts_of(result.sizes).tolist() for result in results]
        votes = zip(
            *([result.keys[row] for row in rows] for result, rows in zip(results, firsts, strict=True)),
            strict=True,
        )
        agreed = cache(_agreed)
        ranked = [agreed(vote) for vote in votes]
        keys, shares = zip(*(entry for own in ranked for entry in own), strict=True)
        return Choices(
            results[0].places, np.array([len(own) for own in ranked]), list(keys), np.array(shares)
        )


def _agreed(votes: tuple[str, ...]) -> list[tuple[str, float]]:
    """The median, then the other spellings, each with its smoothed share of the votes."""
    ranked = sorted(dict.fromkeys(votes), key=votes.count, reverse=True)
    # A spelling with half the votes is a true median, which the greedy search could only miss.
    best = ranked[0] if 2 * votes.count(ranked[0]) >= len(votes) else median(votes).strip() or ranked[0]
    return [(key, votes.count(key) / (len(votes) + 0.25)) for key in dict.fromkeys([best, *ranked])]


class Normalizer:
    def __init__(self, engine: str, model: Model) -> None:
        self._engine, self._model = engine, model
        self._tuning = model.settings(Tuning)
        self._tables = tables_of(model)
        self._speller = cache(self._start)

    def _start(self, engine: str, members: tuple[str, ...] = ()) -> Speller:
        if engine == DEFAULT_ENGINE:
            return ContextSpeller(self._model, self._tables)
        from kalamos.tasks.normalize import published

        if engine == "lev":
            return published.LevSpeller(self._tables, self._tuning.threshold, self._tuning.reliability)
        if engine == "cnn":
            return published.CnnSpeller(self._model)
        if engine != "ensemble":
            return published.SmtSpeller(self._tables, self._tuning.weights[engine])
        manifest = self._model.manifest
        offered = [name for name in (manifest.engine, *manifest.other_engines) if name != "ensemble"]
        if unknown := set(members) - set(offered):
            raise KalamosError(
                f"'{self._model.name}' has no engine '{min(unknown)}'; it has {', '.join(offered)}"
            )
        # By default, the paper's best ensemble: smt-word only stands in for a missing network.
        usual = [
            name for name in ("smt", "lev", "cnn", "smt-word") if name in offered and name in PAPER_ENGINES
        ]
        return Ensemble([self._speller(name) for name in members or usual[:3]])

    def annotate(self, documents: Sequence[Document], options: Options) -> None:
        if options.members and self._engine != "ensemble":
            raise KalamosError("--member goes with --engine ensemble")
        exceptions = read_exceptions(Path(options.lexicon), options) if options.lexicon else {}
        # A unit is a token, or two that make one word; None is a boundary, or a token to leave alone.
        units: list[tuple[Token, ...] | None] = [None] * MARGIN
        words = [""] * MARGIN
        joins = self._tables.memory.joins if self._engine == DEFAULT_ENGINE else frozenset()
        if exceptions:
            joins = frozenset(pair for pair in joins if exceptions.keys().isdisjoint(pair.split(" ")))
            joins |= {key for key in exceptions if " " in key}
        for document in documents:
            foreign = self._foreign(document, options)
            for sentence in document.sentences:
                for unit in _units(sentence.tokens, joins, options.overwrite):
                    is_ours = id(unit[0]) not in foreign and _SETTLED.isdisjoint(unit[0].extra or ())
                    units.append(unit if is_ours else None)
                    words.append(unit[0].text if len(unit) == 1 else f"{unit[0].text} {unit[1].text}")
                units += [None] * MARGIN
                words += [""] * MARGIN
        for first in range(0, len(words), _WINDOW):
            start = max(first - _OVERLAP, 0)
            window = slice(start, first + _WINDOW + _OVERLAP)
            own = [
                unit if first <= place < first + _WINDOW else None
                for place, unit in enumerate(units[window], start)
            ]
            self._spell(bounded([words[window]]), units[window], own, exceptions, options)

    def _foreign(self, document: Document, options: Options) -> set[int]:
        """The ids of tokens in another language or script."""
        tokens = [token for sentence in document.sentences for token in sentence.tokens]
        scripts = {text: _script(text) for text in {token.text for token in tokens}}
        others = {text for text, script in scripts.items() if script and script not in self._tuning.scripts}
        if others and not any(script in self._tuning.scripts for script in scripts.values()):
            expected = " or ".join(script.title() for script in self._tuning.scripts)
            cause = f"the model '{self._model.name}' is for {expected} letters, and this text has none"
            options.report(KalamosError(cause, document.origin))
            return set(map(id, tokens))
        foreign = {id(token) for token in foreign_tokens(document)} | {
            id(t) for t in tokens if t.text in others
        }
        if count := sum(id(token) in foreign and bool(scripts[token.text]) for token in tokens):
            options.notify(f"{document.origin}: words in another language left as they are: {count}")
        return foreign

    def _spell(
        self,
        words: list[str],
        units: Sequence[tuple[Token, ...] | None],
        own: Sequence[tuple[Token, ...] | None],
        exceptions: dict[str, str],
        options: Options,
    ) -> None:
        """Spell a window of text, and write into those of its units that are its `own`."""
        numbering = Numbering()
        tokens, capitals = numbering.of_written(words)
        text = Text(numbering.keys, tokens, capitals)
        given = set()
        for place, unit in enumerate(units, MARGIN):
            if unit and unit[0].normal is not None and unit[0].is_given("normal") and not options.overwrite:
                text.settled[place] = _key_of(unit[0].normal)
                given.add(place)
            elif unit and exceptions and (spelling := exceptions.get(_key_of(words[place]))):
                text.settled[place] = _key_of(spelling)
        runs: dict[int, tuple[int, int]] = {}
        if any(map(is_word, text.keys)):
            choices = self._speller(self._engine, tuple(options.members or ())).spell(text)
            keys, chances = choices.keys, choices.probabilities.astype(float).round(4).tolist()
            spans = zip(starts_of(choices.sizes).tolist(), choices.sizes.tolist(), strict=True)
            runs = dict(zip(choices.places.tolist(), spans, strict=True))
        name = self._model.name
        for place, unit in enumerate(own, MARGIN):
            if unit is None or place in given:
                continue
            written = words[place]
            if place in text.settled:
                normal, guess = _as_user_spells(written, exceptions[_key_of(written)]), Guess(USER, _CERTAIN)
            elif place in runs and not _is_contracted(written, words[place + 1]):
                row, size = runs[place]
                normal, guess = respell(written, keys[row]), Guess(name, chances[row])
                if options.top > 1:
                    rows = range(row, row + min(size, options.top))
                    guess.candidates = tuple(
                        Candidate(respell(written, keys[row]), chances[row]) for row in rows
                    )
            else:
                normal, guess = written, Guess(name, _CERTAIN)
            _write(unit, written, normal, guess)


@lru_cache(maxsize=1 << 16)
def _script(written: str) -> str:
    return script_of(_key_of(written))


def _is_contracted(written: str, following: str) -> bool:
    """An initial, or a crasis: corpora file κἀγώ under one of its halves, and the other would be lost."""
    return (len(written) == 1 and following == ".") or _is_crasis(written)


@lru_cache(maxsize=1 << 16)
def _is_crasis(written: str) -> bool:
    return has_greek(written) and bool(split_crasis(written))


def _units(tokens: Sequence[Token], joins: frozenset[str], overwrite: bool) -> Iterator[tuple[Token, ...]]:
    """Each token alone, or with the next one where the two are known as one word."""
    keys = [_key_of(token.text) for token in tokens]
    starts = {place for place, pair in enumerate(map(" ".join, pairwise(keys))) if pair in joins}
    places = iter(range(len(tokens)))
    for place in places:
        if place in starts and tokens[place].after == " ":
            pair = (tokens[place], tokens[place + 1])
            if not any(token.extra or (token.is_given("normal") and not overwrite) for token in pair):
                yield pair
                next(places)
                continue
        yield (tokens[place],)


def _as_user_spells(written: str, spelling: str) -> str:
    """An entry with capitals stands as it is typed; any other takes the word's own."""
    if spelling != spelling.lower():
        return written if _key_of(written) == _key_of(spelling) and written.isupper() else spelling
    return respell(written, unicodedata.normalize("NFD", spelling))


def _write(unit: tuple[Token, ...], written: str, normal: str, guess: Guess) -> None:
    if len(unit) == 1:
        unit[0].propose("normal", normal, guess)
        return
    first, second = (unit[0].text, unit[1].text) if normal == written else (normal, "")
    unit[0].propose("normal", first, guess)
    unit[1].propose("normal", second, Guess(guess.model, guess.probability))


context, lev, smt, smt_word, cnn, ensemble = (
    partial(Normalizer, name) for name in (DEFAULT_ENGINE, *PAPER_ENGINES, "ensemble")
)
