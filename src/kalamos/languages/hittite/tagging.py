"""How Hittite is tagged."""

import re
from collections.abc import Iterable, Mapping
from typing import ClassVar

from kalamos.hashing import Array
from kalamos.languages.hittite.clauses import Clauses
from kalamos.languages.hittite.grammar import first_context_weights
from kalamos.languages.hittite.logograms import loans
from kalamos.languages.hittite.words import hittite_key
from kalamos.languages.tagging.base import Loan, Spelling
from kalamos.languages.tagging.cuneiform import CuneiformTagging
from kalamos.scripts.cuneiform import keys

_COMPOUND = re.compile(r"(?<![ḪH]I)\.(?!MEŠ|[ḪH]I\.A)[A-ZÀ-ÚŠḪ]")
_DIGITS = re.compile(r"[\d½+/]+(\{[^{}]*\})?")


class _ClausesWithGrammar(Clauses):
    def first_weights(self) -> Array:
        return first_context_weights()


class HittiteTagging(CuneiformTagging):
    spellings: ClassVar[Mapping[str, Spelling]] = {
        "hittite": Spelling(hittite_key, None, keys.joined_syllables, keys.determinatives)
    }
    has_chains = True
    has_analyser = True
    least_probability = 0.5
    breaks = "clause"

    def is_scored(self, form: str) -> bool:
        return not _DIGITS.fullmatch(form)

    def can_have(self, form: str, lemma: str) -> bool:
        """A compound logogram is not its first sign: ŠU.GI is no hand."""
        return "." in lemma or not _COMPOUND.search(form)

    def loans(self, key: str) -> Iterable[Loan]:
        return loans(key)

    def analysis_features(self) -> Clauses:
        return _ClausesWithGrammar(self)
