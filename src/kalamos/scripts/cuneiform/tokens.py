"""Groups a document's signs into the words that lemmas and tags belong to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from kalamos.document import Document, Gap, Guess, Line, Sentence, Sign, Token, Word
from kalamos.scripts.cuneiform.render import plain_form, render_signs

# What ORACC gives as the part of speech of a word that has no lemma.
NOT_LEMMATISED = ("", "u", "X", "L", "M")
# Keys in `Word.extra`, for the rest of an ORACC signature.
EPOS, BASE, MORPHEMES = "EPOS", "Base", "Morphemes"

Essence = tuple[Any, ...]


class Written(NamedTuple):
    """The words that one written word holds, and its normalised form."""

    words: list[Word]
    normal: str | None = None
    token: Token | None = None

    @property
    def guess(self) -> Guess | None:
        """That of `normal`."""
        return self.token.guess("normal") if self.token else None


def add_morphology(
    word: Word, epos: str | None, base: str | None, morphemes: str | None, glosses: str | None
) -> None:
    """The tag is the glosses of the morphemes, or else the morphemes themselves."""
    word.tag = glosses or morphemes or None
    rest = {EPOS: epos != word.pos and epos, BASE: base, MORPHEMES: glosses and morphemes}
    word.extra = {key: value for key, value in rest.items() if value} or None


def word_spans(signs: Sequence[Sign | Gap]) -> Iterator[tuple[int, int]]:
    """Where each word starts and stops. A gloss in `{{ }}` is a word of its own."""
    start = 0
    for stop, sign in enumerate(signs, 1):
        if (
            sign.after == " "
            or stop == len(signs)
            or (not sign.after and ("}}" in (sign.typed or "") or "{{" in (signs[stop].typed or "")))
        ):
            yield start, stop
            start = stop


def word_form(signs: Sequence[Sign | Gap]) -> str:
    """The corrected word in ORACC's style, without brackets: `<<li>>` is left out, and `<a>` is not."""
    parts: list[str] = []
    for sign in signs:
        if sign.state == "excised":
            continue
        if parts and not parts[-1] and (sign.typed or "").startswith("<("):
            parts = []  # `MIN<(šar-ru)>`: the ditto sign stands for the word
        parts += (plain_form(sign).removeprefix("$"), sign.after or "")
    return "".join(parts[:-1])


def lemmatised_spans(signs: Sequence[Sign | Gap]) -> Iterator[tuple[int, int, str]]:
    """Each word that can have a lemma, with its form: not punctuation, nor what is struck out whole."""
    for start, stop in word_spans(signs):
        if form := _lemmatised_form(signs[start:stop]):
            yield start, stop, form


def _lemmatised_form(signs: Sequence[Sign | Gap]) -> str:
    is_punctuation = len(signs) == 1 and signs[0].role == "punctuation"
    return "" if is_punctuation else word_form(signs)


def is_divided(signs: Sequence[Sign | Gap]) -> bool:
    """Whether a line's words are known, which they are not while it has bare glyphs."""
    return not [sign for sign in signs if isinstance(sign, Sign) and sign.reading is None and sign.glyph]


def has_bare_glyphs(document: Document) -> bool:
    return not all(is_divided(line.signs or ()) for line in document.lines)


def sentence_of(
    signs: Sequence[Sign | Gap], line: int, label: str | None = None, with_marks: bool = True
) -> Sentence:
    """The tokens and words of one line. It is much quicker if tokens need no brackets or other marks."""
    tokens: list[Token] = []
    words = []
    essences, described = essences_of(signs), _described if with_marks else _described_without_marks
    for span in word_spans(signs):
        text, form, language = described(essences[span[0] : span[1]])
        if form:
            words.append(Word(form, len(tokens), language=language))
        tokens.append(Token(text, " ", line, span))
    if tokens:
        tokens[-1].after = "\n"
    return Sentence(tokens, words, label)


def sentence_of_line(line: Line, index: int, with_marks: bool = True) -> Sentence:
    """With the line's label, reference and language."""
    sentence = sentence_of(line.signs or (), index, line.label, with_marks)
    sentence.reference = line.reference
    for word in sentence.words if line.language else ():
        word.language = word.language or line.language
    return sentence


def tokenise(document: Document, with_marks: bool = True) -> None:
    """Make a sentence of each line whose words are in none yet: cuneiform marks no other sentences."""
    done = {token.line for sentence in document.sentences for token in sentence.tokens}
    added = []
    for index, line in enumerate(document.lines):
        if line.signs and index not in done:
            sentence = sentence_of_line(line, index, with_marks)
            if sentence.words:
                added.append(sentence)
    if added:
        document.sentences = sorted(document.sentences + added, key=_first_line)
    join_split_words(document)


def join_split_words(document: Document) -> None:
    """A word that runs on into the next line is that of its first token. The later ones have none."""
    lines = document.lines
    running = {n + 1 for n, line in enumerate(lines[:-1]) if _runs_on(line.signs, lines[n + 1].signs)}
    whole: list[Sign | Gap] = []
    first: list[Word] = []
    for sentence in document.sentences:
        if not (running or "" in [token.normal for token in sentence.tokens]):
            continue
        for place, (words, _, token) in enumerate(written_in(sentence)):
            if not (token and token.signs and token.line is not None):
                continue
            signs = (lines[token.line].signs or [])[slice(*token.signs)]
            is_free = all(word.head is None for word in sentence.words)
            is_rest = token.line in running and token.signs[0] == 0 and bool(first)
            if is_rest and (not words or (is_free and not any(map(_is_analysed_by_hand, words)))):
                whole += signs
                for word in first:
                    word.form = word_form(whole)
                sentence.words = [word for word in sentence.words if word.token != place]
                token.confirm("normal", "")
                continue
            if token.normal == "" and not words and is_free and (form := _lemmatised_form(signs)):
                token.normal, words = None, [Word(form, place, language=lines[token.line].language)]
                sentence.words = sorted(sentence.words + words, key=lambda word: word.token or 0)
            whole, first = list(signs), words


def is_rest_of_a_word(held: Written) -> bool:
    """Whether a token only ends the word that the line above began."""
    return bool(held.token and held.token.signs) and held.normal == "" and not held.words


def signs_of_word(document: Document, token: Token, words: Sequence[Word]) -> list[Sign | Gap]:
    """A token's signs, with those of the later lines that its word runs on into."""
    if token.line is None or token.signs is None:
        return []
    lines, (start, stop) = document.lines, token.signs
    whole = own = (lines[token.line].signs or [])[start:stop]
    for number in range(token.line + 1, len(lines)):
        above, signs = lines[number - 1].signs or [], lines[number].signs or []
        if stop < len(above) or not _runs_on(above, signs):
            break
        _, stop = next(word_spans(signs))
        whole = [*whole[:-1], replace(whole[-1], typed=None), *signs[:stop]]
    return whole if whole is own or any(word.form == word_form(whole) for word in words) else own


def with_whole_words(document: Document) -> Document:
    """For a format that has no lines: each word that runs on is one token."""
    if not any(token.normal == "" and token.signs for s in document.sentences for token in s.tokens):
        return document
    sentences = []
    for sentence in document.sentences:
        tokens: list[Token] = []
        places: dict[int | None, int] = {}
        for place, held in enumerate(written_in(sentence)):
            if (token := held.token) and not is_rest_of_a_word(held):
                signs = signs_of_word(document, token, held.words)
                is_whole = not token.signs or len(signs) == token.signs[1] - token.signs[0]
                places[place] = len(tokens)
                tokens.append(token if is_whole else replace(token, text=_described(essences_of(signs))[0]))
        words = [replace(word, token=places.get(word.token)) for word in sentence.words]
        sentences += [replace(sentence, tokens=tokens, words=words)] * bool(tokens or words)
    return replace(document, sentences=sentences)


def lines_run_together(document: Document, number: int) -> range:
    """A line, with those that a word runs on from or into."""
    lines, start, stop = document.lines, number, number + 1
    while start and _runs_on(lines[start - 1].signs, lines[start].signs):
        start -= 1
    while stop < len(lines) and _runs_on(lines[stop - 1].signs, lines[stop].signs):
        stop += 1
    return range(start, stop)


def _runs_on(signs: Sequence[Sign | Gap] | None, following: Sequence[Sign | Gap] | None) -> bool:
    """After a break, a hyphen may say only that the word's end is lost; so too within one, or as `(-)`."""
    if not (signs and following and signs[-1].after in ("-", ".", "+") and (typed := signs[-1].typed)):
        return False
    in_a_break = typed.rfind("[") > typed.rfind("]") or (signs[-1].state == "restored" and "]" not in typed)
    is_in_doubt = isinstance(signs[-1], Gap) or ((in_a_break or "(-)" in typed) and ";" not in typed)
    return not is_in_doubt or (following[0].typed or "").lstrip("[⸢").startswith("-")


def _is_analysed_by_hand(word: Word) -> bool:
    return bool(word.analyses) or any(map(word.is_given, ("lemma", "pos", "tag", "sense")))


def written_in(sentence: Sentence) -> list[Written]:
    """For each token, the words that it holds."""
    written = [Written([], token.normal, token) for token in sentence.tokens]
    for word in sentence.words:
        if word.token is not None:
            written[word.token].words.append(word)
    return written


def words_by_sign(document: Document) -> defaultdict[int, dict[int, Written]]:
    """The analysed words, by the index of a line and then that of any of their signs."""
    found: defaultdict[int, dict[int, Written]] = defaultdict(dict)
    for sentence in document.sentences:
        for token, held in zip(sentence.tokens, written_in(sentence), strict=True):
            is_analysed = any(
                w.lemma or w.pos or w.tag or w.sense or w.chosen or w.extra or held.normal for w in held.words
            )
            if is_analysed and token.line is not None and token.signs:
                found[token.line] |= dict.fromkeys(range(*token.signs), held)
    return found


def words_of_signless_lines(document: Document) -> dict[int, list[Written]]:
    """Those of each analysed line that is in an alphabet or in normalisation, by the line's index."""
    found: defaultdict[int, list[Written]] = defaultdict(list)
    for sentence in document.sentences if any(line.signs == [] for line in document.lines) else ():
        for token, held in zip(sentence.tokens, written_in(sentence), strict=True):
            if held.words and token.line is not None and document.lines[token.line].signs == []:
                found[token.line].append(held)
    return {line: held for line, held in found.items() if any(w.pos for each in held for w in each.words)}


def _first_line(sentence: Sentence) -> int:
    return next((token.line for token in sentence.tokens if token.line is not None), 0)


def essences_of(signs: Sequence[Sign | Gap]) -> tuple[Essence, ...]:
    """Each sign's first fields, without the asides and proposals around it. A gap has fewer than a sign."""
    return tuple(
        [
            (s.length, s.after, s.state, s.typed)
            if isinstance(s, Gap)
            else (s.glyph, s.reading, s.role, s.after, s.state, s.flags, s.language, s.typed)
            for s in signs
        ]
    )


def signs_with(essences: Sequence[Essence]) -> list[Sign | Gap]:
    return [Gap(*fields) if len(fields) == 4 else Sign(*fields) for fields in essences]


@lru_cache(maxsize=1 << 12)
def _described(essences: tuple[Essence, ...]) -> tuple[str, str, str | None]:
    """A word as typed, its form if it can have a lemma, and its language."""
    signs = signs_with(essences)
    form, language = _lemmatised_form(signs), _language(signs)
    for sign in signs:
        if isinstance(sign, Sign):
            sign.language = None  # or a shift would be written into the word
    return render_signs(signs), form, language


@lru_cache(maxsize=1 << 12)
def _described_without_marks(essences: tuple[Essence, ...]) -> tuple[str, str, str | None]:
    form = _lemmatised_form(signs := signs_with(essences))
    return form, form, _language(signs)


def _language(signs: Sequence[Sign | Gap]) -> str | None:
    return next((sign.language for sign in signs if isinstance(sign, Sign)), None)
