"""A glossary and an index of names, with the forms of each lemma and where they stand."""

import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from kalamos.corpus.store import words as w
from kalamos.document import Document, Gap, Sign, Token, Word
from kalamos.document.parts import with_earlier
from kalamos.errors import KalamosError
from kalamos.formats.treebank.reading_marks import marked_reader
from kalamos.languages import find_language, script_of
from kalamos.languages.meanings import with_glosses
from kalamos.models import Model
from kalamos.options import ReadOptions
from kalamos.pipeline.chain import Pipeline
from kalamos.scripts.cuneiform.tokens import signs_of_word, word_form
from kalamos.tasks.base import batched

ORDERS = ("alphabetical", "frequency", "appearance")

# ORACC's classes of names, and UD's one.
_NAMES = {f"{letter}N" for letter in "ACDEFGLMOPQRSTWY"} | {"PROPN"}
# In Assyriology these are letters of their own, each after its plain one.
_OWN_LETTERS = str.maketrans({"ŋ": "g~", "ṣ": "s~", "š": "s\x7f", "ṭ": "t~", "ʾ": ""})


class Citation(Struct, omit_defaults=True, gc=False):
    text: str
    passage: str
    restored: bool = False
    machine: bool = False  # a model read the word, or gave its lemma or part of speech

    def __str__(self) -> str:
        place = f"{self.text} {self.passage}"
        return (f"[{place}]" if self.restored else place) + "‡" * self.machine


class Form(Struct, gc=False):
    form: str
    count: int = 0
    machine: int = 0
    citations: list[Citation] = []
    logogram: str | None = None  # without what is spelt around it; "" if it has none, and None in an alphabet

    @property
    def is_in_signs(self) -> bool:
        return self.logogram is not None


class Entry(Struct, gc=False):
    lemma: str
    gloss: str
    pos: str
    language: str
    is_name: bool
    count: int = 0
    machine: int = 0  # how many of its instances are a model's
    forms: list[Form] = []
    unattested: bool = False  # a model made the lemma up


def glossary(
    documents: Iterable[Document],
    options: ReadOptions,
    model: Model | None = None,
    citations: int | None = None,
    order: str = "alphabetical",
    skip_commonest: int = 0,
) -> list[Entry]:
    """By language, words before names, then in `order`. `citations` is the most for each form."""
    if order not in ORDERS:
        raise KalamosError(f"unknown order '{order}'; the orders are {', '.join(ORDERS)}")
    if skip_commonest < 0:
        raise KalamosError("`skip_commonest` cannot be negative")
    entries: dict[tuple[str, str, str, str], Entry] = {}
    forms: dict[tuple[int, str], Form] = {}
    parts_of_speech: defaultdict[tuple[str, str, str, str], Counter[str]] = defaultdict(Counter)
    left_out = 0
    looked_up: set[tuple[str, str, str, str]] = set()  # entries with a machine's gloss on a person's lemma
    for document, earlier in with_earlier(map(with_glosses, _lemmatised(documents, model, options))):
        restored = iter(w.restored_tokens(document))
        script, scheme = script_of(document), w.scheme_of_tags(document)
        for number, sentence in enumerate(document.sentences):
            marks = [next(restored) for _ in sentence.tokens]
            for word in sentence.words:
                if word.token is None or script.is_punctuation(word.form):
                    continue
                lemma = unicodedata.normalize("NFC", word.lemma or "")
                if not script.is_whole(lemma):
                    left_out += 1
                    continue
                token = sentence.tokens[word.token]
                pos = w.morphology(scheme, word.pos, word.tag, word.features, word.lemma)[0]
                code = word.language or document.language or ""
                # A dictionary has καί once, be it an adverb or a conjunction; ORACC has an entry for each.
                key = (lemma, word.gloss or "", "" if find_language(code).dictionary else pos, code)
                parts_of_speech[key][pos] += 1
                if (entry := entries.get(key)) is None:
                    is_name = pos in _NAMES or script.is_name(lemma)
                    entry = entries[key] = Entry(*key, is_name, unattested=True)
                entry.unattested &= word.is_unattested
                if word.guess("gloss") and not word.guess("lemma"):
                    looked_up.add(key)
                signs = signs_of_word(document, token, [word])
                written = word_form(signs) if signs else script.plain_form(word.form)
                if (form := forms.get((id(entry), written))) is None:
                    entry.forms.append(form := forms.setdefault((id(entry), written), Form(written)))
                    form.logogram = _logogram(signs) if signs else None
                is_guess = _is_guess(word, token, signs)
                for tally in (entry, form):
                    tally.count += 1
                    tally.machine += is_guess
                if citations is None or len(form.citations) < citations:
                    passage = w.reference_of(document, number, token, earlier)
                    form.citations.append(Citation(document.id, passage, marks[word.token], is_guess))
    if left_out:
        many = f"{left_out:,} words have no lemma, and are left out"
        options.notify(many if left_out > 1 else "1 word has no lemma, and is left out")
    for key, entry in entries.items():
        entry.pos = ", ".join(pos for pos, _ in parts_of_speech[key].most_common() if pos)
    for key in looked_up:
        entries[key].gloss += "‡"
    if skip_commonest:
        common = {
            code: _commonest(code, skip_commonest, options) for code in sorted({key[3] for key in entries})
        }
        entries = {
            key: entry for key, entry in entries.items() if _headword(entry) not in common[entry.language]
        }
    for entry in entries.values():
        entry.forms.sort(key=lambda form: (-form.count, alphabetical(form.form)))
    listed = list(entries.values()) if order == "appearance" else sorted(entries.values(), key=_place)
    return sorted(listed, key=lambda e: (e.language, e.is_name, -e.count if order == "frequency" else 0))


def _commonest(code: str, count: int, options: ReadOptions) -> set[str]:
    language = find_language(code)
    lemmas = language.commonest(count) or []
    if len(lemmas) < count:
        options.notify(f"the list of common words in '{code}' has {len(lemmas):,}, so no more are left out")
    return set(map(language.lemma_key, lemmas))


def _headword(entry: Entry) -> str:
    language = find_language(entry.language)
    return language.lemma_key(language.script.plain_lemma(entry.lemma))


def _logogram(signs: Sequence[Sign | Gap]) -> str:
    """From its first sign to its last. A plural mark is no part of it, and a broken word has none."""
    places = [at for at, sign in enumerate(signs) if isinstance(sign, Sign) and sign.role == "logogram"]
    own = list(signs[places[0] : places[-1] + 1]) if places else []
    if len(own) > 1 and word_form(own[-1:]) == "MEŠ":
        own.pop()
    return "" if any(isinstance(sign, Gap) for sign in signs) else word_form(own)


def _place(entry: Entry) -> tuple[str, ...]:
    headword = find_language(entry.language).script.plain_lemma(entry.lemma)
    return alphabetical(headword), entry.lemma, entry.gloss, entry.pos


def _is_guess(word: Word, token: Token, signs: Sequence[Sign | Gap]) -> bool:
    shown = ("lemma", "pos" if word.pos else "tag")
    is_read = any(sign.guess("reading") for sign in signs) or marked_reader(token, word)
    return bool(is_read) or any(map(word.guess, shown))


def _lemmatised(
    documents: Iterable[Document], model: Model | None, options: ReadOptions
) -> Iterator[Document]:
    """A text with no lemmas at all is tagged first."""
    for batch in batched(documents):
        if bare := list(filter(_needs_lemmas, batch)):
            deque(Pipeline("tag", [model] if model else [], None, options).pipe(bare), maxlen=0)
        yield from batch


def _needs_lemmas(document: Document) -> bool:
    if document.sentences:
        return not any(word.lemma for sentence in document.sentences for word in sentence.words)
    return any(
        line.text.strip() if line.signs is None else any(isinstance(sign, Sign) for sign in line.signs)
        for line in document.lines
    )


def alphabetical(word: str) -> str:
    return w.without_diacritics(word.casefold().translate(_OWN_LETTERS))
