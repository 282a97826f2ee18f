"""What a format leaves out. Nothing lists that: a text is written, read back, and compared with itself.

That is done only for a text that has a kind of thing which no earlier one had.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain, compress
from operator import attrgetter, countOf

from msgspec.structs import replace

from kalamos.document import Document, Gap, Guessed, Line, Sentence, Sign, Token, Word, citation
from kalamos.formats.treebank.reading_marks import marked_reader
from kalamos.scripts.cuneiform.by_hand import settled
from kalamos.scripts.cuneiform.render import is_normalised

# A field, or ("guess", field) for the mark on a model's value.
Kind = str | tuple[str, str]
ReadBack = Callable[[Document], list[Document] | None]

# The text itself, which formats divide in their own ways, and what only says where a part stands.
_NOT_COUNTED = {"text", "form", "glyph", "reading", "role", "after", "typed", "length", "extra", "guesses"}
_NOT_COUNTED |= {
    "token",
    "tokens",
    "words",
    "signs",
    "gaps",
    "line",
    "number",
    "span",
    "id",
    "label",
    "reference",
}
OWN_META = frozenset(("scheme", "layer", "kind", "aorist", "urn", "pruned", "tei-parts"))
# A treebank has no signs, but each word as it was typed, with these.
_IN_SPELLING = frozenset(("state", "flags", "language"))
_NAMES = {
    "lemma": "lemmas",
    "pos": "parts of speech",
    "tag": "tags",
    "gloss": "glosses",
    "sense": "senses",
    "head": "syntax",
    "relation": "syntax",
    "analyses": "candidate analyses",
    "chosen": "candidate analyses",
    "normal": "normalised spellings",
    "original": "original spellings",
    "language": "shifts of language",
    "state": "damage and brackets",
    "flags": "flags",
    "proposal": "proposed restorations",
    "reading": "readings",
    "after": "word boundaries",
    "form": "supplied words",
    "speaker": "speakers",
    "hand": "hands",
}
UNREAD_LEMMAS = "#lem lines that were not read"
_OF_LEMMAS = frozenset(("lemma", "pos", "tag", "gloss", "sense", "normal", "analyses", "chosen"))
_TEXT = "a text of this kind"
_SAMPLE = 12  # lines or sentences of a long text, around the first that has each new kind


def telling(
    documents: Iterable[Document],
    format: str,
    read_back: ReadBack,
    notify: Callable[[str], None],
    is_kept: bool = True,
    is_shown: bool = False,
) -> Iterator[Document]:
    """Pass the documents on to a writer, and say once what it leaves out. What is not kept needs no marks.

    `is_shown` says that analyses are printed, though they may not be read back.
    """
    tried: defaultdict[bool, set[Kind]] = defaultdict(set)  # apart for texts in signs
    told: set[str] = set()
    for document in map(settled, documents):
        known = tried[has_signs := any(line.signs for line in document.lines)]
        is_own = bool(document.source and document.source.format == format)
        new = {
            kind
            for kind in contents(document, known)
            if is_kept or (isinstance(kind, str) and kind not in ("language", "alternatives"))
        } - known
        unread = document.source.unread if is_kept and document.source and not is_own else ()
        lost: dict[Kind, bool] | None = {}
        if format == "text" and is_own:
            new -= {"references", "speaker", "hand"}  # their marks stay where they were typed
        if is_own and document.source and UNREAD_LEMMAS in document.source.unread:
            # They stay in place of new ones, as the writer says of each such line.
            new = {kind for kind in new if (kind if isinstance(kind, str) else kind[1]) not in _OF_LEMMAS}
        if new and (is_kept or new != {_TEXT}):
            known |= new
            sample = _sample(document, new)
            lost = _lost(sample, new, read_back)
            # Its own file may hold more than a new one. But plain lines of signs are always written anew.
            if lost != {} and sample is not document and is_own and not (format == "text" and has_signs):
                lost = _lost(document, new, read_back)
        if phrases := [phrase for phrase in (*unread, *described(lost or {})) if phrase not in told]:
            notify(
                f"{format} cannot {'give back' if is_shown else 'hold'} {_listed(phrases, 'or')}; json can"
            )
            told.update(phrases)
        yield document


def telling_of_unread(
    documents: Iterable[Document], format: str, notify: Callable[[str], None]
) -> Iterator[Document]:
    """For an edition that cannot be read back: say once what only the source holds."""
    told: set[str] = set()
    for document in documents:
        if phrases := [p for p in (document.source.unread if document.source else ()) if p not in told]:
            notify(f"{format} leaves out {_listed(phrases, 'and')}")
            told.update(phrases)
        yield document


def _lost(document: Document, kinds: set[Kind], read_back: ReadBack) -> dict[Kind, bool] | None:
    if (again := read_back(document)) is None:
        return None
    return {kind: is_whole for kind, is_whole in left_out(document, again).items() if kind in kinds}


def left_out(document: Document, again: Sequence[Document]) -> dict[Kind, bool]:
    """The kinds of which the text has fewer once it is read back, and whether it has none."""
    before, after = contents(document), sum(map(contents, again), Counter[Kind]())
    lost = before - after
    if _TEXT in lost:
        return {_TEXT: True}
    if not any(each.language for each in again):  # then no guess passes for a person's
        del lost["guess", "the language"]
    is_prose = not any(line.signs for line in document.lines)
    if (is_prose or is_normalised(document)) and all(
        each.source and each.source.format == "text" for each in again
    ):
        del lost["normal"]  # they are the text that was written
    if after["original"] >= before["original"] + before["normal"]:
        del lost["normal"]  # they are the text that was read back, beside the scribe's
    if any(each.sentences for each in again) and not any(line.signs for each in again for line in each.lines):
        lost = Counter({kind: n for kind, n in lost.items() if kind not in _IN_SPELLING})
        if after["guess", "reading"]:  # it marks whole words
            del lost["guess", "reading"], lost["guess", "after"]
    return {kind: not after[kind] for kind in lost if isinstance(kind, str) or kind[1] not in lost}


def contents(document: Document, known: Container[Kind] = ()) -> Counter[Kind]:
    """How many of each kind of thing a text has. A new field of the document model is counted unasked.

    The kinds that are `known` may be left out.
    """
    units: list[Line | Sentence] = [*document.lines, *document.sentences]
    found = _contents(units, known)
    found.update(f"the {key}" for key in document.meta if key not in OWN_META)
    found.update(("guess", f"the {key}") for key in document.guesses or ())
    found.update(f"{note.kind}s" for note in getattr(document, "notes", None) or ())
    found[_TEXT] = document.has_text
    found["references"] = any(citation(document, unit) for unit in units if _has_text(unit))
    for kind in ("speaker", "hand", "language"):  # each of a line's words may have it, or only the line
        found[kind] = bool(found[kind])
    return +found


def _has_text(unit: Line | Sentence) -> bool:
    return bool(unit.tokens if isinstance(unit, Sentence) else unit.signs or unit.text)


def _contents(units: Sequence[Line | Sentence], known: Container[Kind] = ()) -> Counter[Kind]:
    lines = [unit for unit in units if isinstance(unit, Line)]
    sentences = [unit for unit in units if isinstance(unit, Sentence)]
    written = [sign for line in lines for sign in line.signs or ()]
    tokens = [token for sentence in sentences for token in sentence.tokens]
    words = [word for sentence in sentences for word in sentence.words]
    signs = [sign for sign in written if type(sign) is Sign]
    gaps = [sign for sign in written if type(sign) is Gap] + [g for t in tokens if t.gaps for g in t.gaps]
    found = Counter[Kind]()
    # A word that needs no other spelling, or is joined to the last, has nothing to lose.
    telling_tokens = [t for t in tokens if t.original or t.normal not in ("", t.text)]
    for parts in (lines, sentences, signs, gaps, telling_tokens, words):
        found.update(_fields(parts, known))
    del found["notes"]
    found["form"] = sum(word.token is None for word in words)
    # A proposal that was read from `‡a` has its guess on the sign.
    found["guess", "proposal"] += sum(
        1 for gap in gaps if gap.proposal and gap.is_given("proposal") and gap.proposal[0].guesses
    )
    found.update(f"{note.kind}s" for line in lines for note in getattr(line, "notes", None) or ())
    of_words: list[Token | Word] = [*tokens, *words]
    extras = [part for part in of_words if part.extra]
    if readers := sum(1 for part in extras if marked_reader(part)):
        found["guess", "reading"] += readers
    # A source's own fields have capitals, as in CoNLL-U's MISC. The others only help to write it back.
    keys = Counter(chain.from_iterable(part.extra or () for part in extras))
    found.update(
        {f"the field {k}": n for k, n in keys.items() if k[:1].isupper() and not k.startswith("Machine")}
    )
    return +found


def _fields(parts: Sequence[Guessed], known: Container[Kind]) -> Counter[Kind]:
    """Of parts of one class: how many have each field set, and how many a guess of it."""
    found = Counter[Kind]()
    if not parts:
        return found
    blank = type(parts[0])()
    for field in blank.__struct_fields__:
        if field not in _NOT_COUNTED and field not in known:
            found[field] = len(parts) - countOf(map(attrgetter(field), parts), getattr(blank, field))
    held = [part.guesses for part in parts if part.guesses]
    guesses = list(chain.from_iterable(map(dict.values, held)))
    if not all(("guess", field) in known for field in set().union(*held)):
        counts = Counter(chain.from_iterable(held))
        # An empty value has nothing to mark, unless it is that of a joint.
        empty = compress(chain.from_iterable(held), [guess.value == "" for guess in guesses])
        counts.subtract(field for field in empty if field != "after")
        found.update({("guess", field): count for field, count in counts.items()})
    # A restorer keeps some unasked.
    found["alternatives"] = 0 if isinstance(blank, Gap) else sum(len(own.candidates) > 1 for own in guesses)
    return found


def _sample(document: Document, kinds: set[Kind]) -> Document:
    """A short text with these kinds."""
    if max(len(document.lines), len(document.sentences)) <= _SAMPLE:
        return document
    document = replace(document, sentences=[part for whole in document.sentences for part in _cut(whole)])
    wanted = kinds & _contents([*document.lines, *document.sentences]).keys()
    numbers, kept = set[int](), set[int]()
    for places, units in ((numbers, document.lines), (kept, document.sentences)):
        for start in range(0, len(units), _SAMPLE):
            if start and not wanted:
                break
            if (held := wanted & _contents(units[start : start + _SAMPLE]).keys()) or not start:
                places.update(range(start, min(start + _SAMPLE, len(units))))
                wanted -= held
    sentences = [
        sentence
        for at, sentence in enumerate(document.sentences)
        if at in kept or any(token.line in numbers for token in sentence.tokens[:1])
    ]
    numbers.update(token.line for s in sentences for token in s.tokens if token.line is not None)
    new_numbers: dict[int | None, int] = {old: new for new, old in enumerate(sorted(numbers))}
    sentences = [
        replace(s, tokens=[replace(t, line=new_numbers.get(t.line)) for t in s.tokens]) for s in sentences
    ]
    return replace(
        document, lines=[document.lines[at] for at in sorted(numbers)], sentences=sentences, source=None
    )


def _cut(sentence: Sentence) -> list[Sentence]:
    """An edition's sentence may be a whole tablet. One that has no tree can be sampled line by line."""
    lines = [token.line for token in sentence.tokens]
    if len(set(lines)) <= _SAMPLE or any(w.head is not None or w.token is None for w in sentence.words):
        return [sentence]
    parts: defaultdict[int | None, Sentence] = defaultdict(lambda: replace(sentence, tokens=[], words=[]))
    places = []
    for token in sentence.tokens:
        places.append(len(parts[token.line].tokens))
        parts[token.line].tokens.append(token)
    for word in sentence.words:
        parts[lines[word.token or 0]].words.append(replace(word, token=places[word.token or 0]))
    return list(parts.values())


def described(kinds: dict[Kind, bool]) -> list[str]:
    phrases = [
        "some " * (not is_whole) + _NAMES.get(k, k) for k, is_whole in kinds.items() if isinstance(k, str)
    ]
    if marks := [
        _NAMES.get(kind[1], kind[1].removeprefix("the ")) for kind in kinds if not isinstance(kind, str)
    ]:
        which = "the" if all(whole for kind, whole in kinds.items() if not isinstance(kind, str)) else "some"
        phrases.append(
            f"{which} marks of a model's {_listed(marks, 'and')} (read again, they count as yours)"
        )
    return list(dict.fromkeys(phrases))


def _listed(phrases: Sequence[str], last_link: str) -> str:
    *others, last = dict.fromkeys(phrases)
    return f"{', '.join(others)} {last_link} {last}" if others else last
