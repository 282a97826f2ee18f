"""How Greek is tagged."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from kalamos.document import Document
from kalamos.errors import KalamosError
from kalamos.languages.greek.agreement import Agreement
from kalamos.languages.greek.habits import Habits
from kalamos.languages.greek.lemmas import GreekLemmaRules
from kalamos.languages.greek.spelling import greek_key, has_capital
from kalamos.languages.greek.unaccented import Accenter
from kalamos.languages.tagging.base import PLAIN, Respeller, Reweigher, Spelling, Tagging
from kalamos.languages.tagging.edit_scripts import unaccented
from kalamos.languages.tagging.evidence import LemmaRules
from kalamos.languages.tagging.lexicon import Lexicon
from kalamos.schemes.agdt.harmonise import usual_tag
from kalamos.scripts.greek.forms import has_greek, plain_lemma
from kalamos.scripts.greek.sentences import is_greek

_PUNCTUATION = "u--------"
_USUAL = "greek"  # the spelling on which the rules of accents and paradigms work


class GreekTagging(Tagging):
    spellings: ClassVar[Mapping[str, Spelling]] = {
        _USUAL: Spelling(greek_key, has_capital),
        "greek-composed": Spelling(lambda form: unicodedata.normalize("NFC", greek_key(form)), has_capital),
        "greek-unaccented": Spelling(lambda form: unaccented(greek_key(form)), has_capital),
    }

    def check(self, document: Document) -> None:
        if self.spelling_name != PLAIN and not is_greek(document):
            raise KalamosError("there is no Greek in this text", document.origin or None)

    def respeller(self, lexicon: Lexicon, is_attested: Callable[[str], bool]) -> Respeller | None:
        if self.spelling_name != _USUAL:
            return None
        accenter, habits = Accenter(lexicon.times, is_attested), Habits(lexicon)
        return lambda text: habits.usual(accenter.accented(text))

    def fits(self, key: str, tag: str) -> bool:
        """Treebanks tag as punctuation a broken word that their editors could not analyse."""
        return not (tag == _PUNCTUATION and self.is_broken(key) and has_greek(key))

    def usual_tag(self, tag: str) -> str:
        return usual_tag(tag)

    def usual_lemma(self, lemma: str) -> str:
        return plain_lemma(lemma)

    @property
    def lemma_rules(self) -> type[LemmaRules]:
        return GreekLemmaRules if self.spelling_name == _USUAL else LemmaRules

    def agreement(self, tags: Sequence[str]) -> Reweigher | None:
        return Agreement(tags).reconcile if self.fields == ("tag",) else None
