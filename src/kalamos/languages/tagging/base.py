"""How a language is tagged. `Language.tagging` names a subclass; the defaults suit any alphabet."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from pkgutil import resolve_name
from typing import ClassVar, Literal, NamedTuple

from kalamos.document import Document, Sentence, Word
from kalamos.errors import KalamosError
from kalamos.hashing import Array
from kalamos.languages.table import find_language, known_languages
from kalamos.languages.tagging.edit_scripts import decomposed
from kalamos.languages.tagging.evidence import AnalysisFeatures, LemmaRules, TagFeatures
from kalamos.languages.tagging.lexicon import Lexicon
from kalamos.languages.tagging.offers import NOTHING, Counts, Offer, only
from kalamos.schemes import find_scheme
from kalamos.scripts.greek.crasis import split_crasis
from kalamos.scripts.greek.forms import GAP

PLAIN = "plain"


class Spelling(NamedTuple):
    """How a written form becomes the key under which a model knows it."""

    key: Callable[[str], str]
    # For a key that drops capitals: whether the form had one.
    has_capital: Callable[[str], bool] | None = None
    letters: Callable[[str], str] = str  # what the character encoder and the lemmatisers see of a key
    determinatives: Callable[[str], list[str]] | None = None  # those of a key


class Loan(NamedTuple):
    """A word as another language writes it."""

    language: str
    key: str
    lemma: str | None  # None for that language's own, in capitals


Respeller = Callable[[list[list[str]]], list[list[str]]]  # given one text's forms, sentence by sentence
Reweigher = Callable[[Array, Array], None]  # given tag probabilities, which it changes, and arc scores


class Tagging:
    # By the name that a model records, which no other language may use. The first is the default.
    spellings: ClassVar[Mapping[str, Spelling]] = {PLAIN: Spelling(decomposed)}
    fields: tuple[str, ...] = ("tag",)  # those of a Word that the language's corpora annotate
    lemmatisers = False  # whether a new model gets slot heads, a lemma classifier and a transducer
    has_chains = False  # whether its scheme splits a tag into a host and enclitics
    has_analyser = False  # whether its editions list the candidates of an analyser, not of an editor
    # The ends that are shown to a network which reads passages.
    breaks: Literal["sentence", "clause", "line"] | None = "sentence"
    numeral_tag: str | None = None  # of words that have no lemma, and are not scored
    has_details = False  # whether its models give senses, normalisations and features
    learns_normals = False  # or they follow from the lemma and the tag
    analysed_spelling = ""  # that of a parser which reads what the language's tagger says, and tags nothing
    least_probability = 0.0  # of a lemma that no analyser offers; a less likely one is left out
    lost_word = GAP  # its key

    def __init__(self, code: str, spelling: str, fields: Sequence[str]) -> None:
        self.code, self.spelling_name, self.spelling = (
            code,
            spelling,
            self.spellings.get(spelling) or Tagging.spellings[PLAIN],
        )
        self.key = self.spelling.key
        self.reads_analyses = spelling == self.analysed_spelling
        self.fields = tuple(fields)
        # A treebank's own tags, which fill several fields, have no chains.
        is_chained = self.has_chains and self.fields == ("tag",)
        self.scheme = scheme = find_scheme(find_language(code).scheme)
        self.split_tag = scheme.split_tag if is_chained else None
        self.part_of_speech = scheme.part_of_speech if is_chained else None

    def kind(self, tag: str) -> str:
        """A tag's part of speech."""
        return (self.part_of_speech and self.part_of_speech(tag)) or tag.partition("\t")[0]

    # Words and forms

    def is_own(self, word: Word, document: Document) -> bool:
        return (word.language or document.language or self.code) == self.code

    def check(self, document: Document) -> None:
        """Raise a KalamosError if the text is plainly in another language."""

    def forms(self, sentence: Sentence, words: Sequence[Word], as_written: bool) -> list[str]:
        """What the network reads for each word: its normal spelling, where its token has one that fits."""
        if as_written or not any(token.normal for token in sentence.tokens):
            return [word.form for word in words]
        forms = []
        for token, run in groupby(words, lambda word: word.token or 0):
            written = [word.form for word in run]
            normal = (sentence.tokens[token].normal or "").split()
            if len(normal) < len(written):
                normal = [part for form in normal for part in split_crasis(form) or (form,)]
            forms += normal if len(normal) == len(written) else written
        return forms

    def respeller(self, lexicon: Lexicon, is_attested: Callable[[str], bool]) -> Respeller | None:
        return None

    def part_counter(self, lexicon: Lexicon) -> Callable[[str], int] | None:
        """Gives how many words a written form usually stands for, in a script where it may be several."""
        return None

    def is_broken(self, key: str) -> bool:
        """What a word with lost letters was is for an editor to say, so it gets no lemma."""
        return GAP in key

    def fits(self, key: str, tag: str) -> bool:
        """False for a tag that the form cannot have, whatever the training texts say."""
        return True

    def can_have(self, form: str, lemma: str) -> bool:
        """False for a guess that is plainly wrong. It is asked only where there is a `least_probability`."""
        return True

    def is_lost(self, key: str) -> bool:
        """Whether too little remains even for a tag."""
        return key == GAP

    def is_scored(self, form: str) -> bool:
        return True

    def loose_key(self, key: str) -> str:
        """The same for keys that differ in spelling alone."""
        return key

    def distant_key(self, key: str) -> str | None:
        """The same for a word's inflected forms, and its spellings in several dialects."""
        return None

    def skeletons(self, lemmas: list[str]) -> list[str]:
        """The same for lemmas that a transducer is apt to confuse."""
        return lemmas

    # Normalisations and features

    def shape(self, lemma: str, pos: str, normal: str) -> str | None:
        """What the network is to learn of a normalisation: the part that the context decides."""
        return None

    def normaliser(self, lemma: str, seen: Counts) -> Callable[[str, str], Offer]:
        """Gives the normalisations for a key and a tag."""
        return lambda key, tag: NOTHING

    def allows(self, normal: str, tag: str) -> bool:
        """Where normalisations follow from tags: whether a person's may have this one."""
        return True

    def feature_offer(self, normal: str, lemma: str, tag: str, joined: str | None) -> Offer:
        """`joined` is what a treebank has split off the word; None for a word that is itself split off."""
        features = self.scheme.features(tag)
        return only(features) if features else NOTHING

    def cues(self, normal: str, lemma: str, tag: str) -> tuple[str, str, str]:
        """A word's ending, and what it says for the words after it: of their clause, and of their subject."""
        return "", "", ""

    def is_normalised(self, document: Document) -> bool:
        """Whether the text's words are normalisations, not spellings."""
        return False

    def in_script(self, normal: str) -> str:
        """A plain spelling of a normalisation."""
        return normal

    # Values that a person gave, as the shipped models have them

    def usual_tag(self, tag: str) -> str:
        return tag

    def own_tag(self, word: Word) -> str | None:
        """An editor's tag in the notation of the language's scheme."""
        return word.tag

    def is_same_lemma(self, first: str, second: str) -> bool:
        """Whether they differ only in how two corpora write a letter."""
        return first == second

    def usual_lemma(self, lemma: str) -> str:
        return lemma

    # Candidates and evidence beyond the network's

    @property
    def lemma_rules(self) -> type[LemmaRules]:
        return LemmaRules

    def loans(self, key: str) -> Iterable[Loan]:
        """For a form that neither training nor an analyser knows."""
        return ()

    def agreement(self, tags: Sequence[str]) -> Reweigher | None:
        """For a model with a parser head."""
        return None

    def tag_features(self, usual_kind: Callable[[str], str | None]) -> TagFeatures | None:
        """`usual_kind` gives the part of speech of a key that training often saw."""
        return None

    def analysis_features(self) -> AnalysisFeatures | None:
        return None


def tagging_class(code: str | None) -> type[Tagging]:
    reference = find_language(code or "").tagging
    found: type[Tagging] = resolve_name(reference) if reference else Tagging
    return found


def tagging_of(code: str | None, spelling: str | None = None, fields: Sequence[str] = ()) -> Tagging:
    """A model that borrows another language's spelling is tagged like that language."""
    kind = tagging_class(code)
    if spelling and spelling != PLAIN and spelling not in kind.spellings:
        kind = _with_spelling(spelling)
    return kind(code or "", spelling or next(iter(kind.spellings)), fields or kind.fields)


def find_spelling(name: str) -> Spelling:
    return _with_spelling(name).spellings[name]


def _with_spelling(name: str) -> type[Tagging]:
    kinds = {own: kind for kind in map(tagging_class, (None, *known_languages())) for own in kind.spellings}
    if name not in kinds:
        raise KalamosError(f"unknown spelling '{name}'; the spellings are {', '.join(kinds)}")
    return kinds[name]
