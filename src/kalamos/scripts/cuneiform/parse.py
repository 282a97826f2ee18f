"""The one parser of cuneiform lines: glyphs, transliteration in any style, or a mixture."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from msgspec.structs import replace

from kalamos.document import Document, Gap, Line, Sign
from kalamos.errors import KalamosError
from kalamos.options import ReadOptions
from kalamos.patterns import deferred
from kalamos.scripts.cuneiform import marks, signlist
from kalamos.scripts.cuneiform.edition.headings import read_headings
from kalamos.scripts.cuneiform.edition.notation import in_atf
from kalamos.scripts.cuneiform.lines import AHEAD, TRAILING, UNKNOWN
from kalamos.scripts.cuneiform.words import LONGEST_CACHED, Context, read_word

FAULT = "fault"  # the key in `Line.extra` of why a line has no signs

_GLYPH = deferred(marks.GLYPH)
_GLYPHS = deferred(f"{marks.GLYPH}+")
_ONLY_GLYPHS = deferred(rf"(?:{marks.GLYPH}++|\s++)++")
_SPACED_MEASURE = r"[0-9] \((?i:pi|b[áa]n[2₂]?|bariga?|nigida|gur|iku|b[ùu]r[3₃]?|[èe]še[3₃]?)\)"
_HOLDS_SPACES = deferred(
    rf"[(:\[.](?:(?<=\()(?<![0-9]\()|(?<=:)[0-9]|(?<=\[)\s*+(?:{marks.EXTENT}\s*+)?\]|(?<=\.)[ \xa0]\.)"
)
_ASIDE = rf"{marks.COMMENT}|{marks.REMARK}"
_WORD = rf"{_ASIDE}|(?:{marks.EMPTY_BREAK}|{marks.SPACED_DOTS}|{_SPACED_MEASURE}|[^\s(:]|(?!{_ASIDE})\S)++"
_UNDERSCORES = deferred(r"_(?<!\$_)(?![_$])")
_BRACKET_TWICE = deferred(r"\[[^\[\]]*+\[|\][^\[\]]*+\]")
_ERASED = deferred(r"\[\[([^\[\]]*+)\]\]")
_NUMERAL = deferred(r"\s*+([0-9]{1,4}) ")
_MUST_CLOSE = {"{": "{", "+": "{+", "<": "<", "«": "<<"}
_read_cached = lru_cache(maxsize=1 << 13)(read_word)
_context = lru_cache(maxsize=64)(Context)  # caches compare identical keys fastest


def parse_signs(
    text: str,
    language: str | None = None,
    cdli: bool | None = None,
    unknown: list[KalamosError] | None = None,
) -> list[Sign | Gap]:
    """The signs of a line without its label. A fault is raised with its column.

    `cdli` says that capitals are unread signs; by default they are so in a line with CDLI's underscores.
    With a list for `unknown`, a value that no sign has is put there, and its sign has no glyph;
    but a line in which most are unknown is no transliteration.
    """
    if not text.isascii() and _ONLY_GLYPHS.fullmatch(text):
        return _parse_glyphs(text)
    is_cdli = has_underscores(text) if cdli is None else cdli
    context = _context(is_cdli, language or "akk", marks.at_line_start(text), cdli is None)
    words = split_line(text)
    signs: list[Sign | Gap] = []
    asides: list[str] = []
    faults: list[KalamosError] = []
    starts: list[int] = []
    for index, word in enumerate(words):
        if asides and signs and word[0] == "-" and word[1:]:  # the aside stands inside a word
            signs[-1].after, word = "-", word[1:]
        try:
            known, context = (_read_cached if len(word) <= LONGEST_CACHED else read_word)(word, context)
        except KalamosError as fault:
            fault.column = _starts(words, text)[index] + (fault.column or 1)
            raise
        if not known:
            asides.append(word if context.spelt or word[0] == "(" else in_atf(word))
            continue
        signs += map(replace, known)  # the cache keeps the originals
        if asides:
            signs[-len(known)].extra = (known[0].extra or {}) | {AHEAD: " ".join(asides)}
            asides = []
        if context.has_unknown:
            context, starts = replace(context, has_unknown=False), starts or _starts(words, text)
            faults += _unknown_values(signs[-len(known) :], starts[index], len(word))
    if faults and (unknown is None or 2 * len(faults) > len(signs)):
        raise faults[0]
    if context.in_force or "]" in text:
        _check_brackets(text, context.in_force)
    if asides and signs:
        signs[-1].extra = (signs[-1].extra or {}) | {TRAILING: " ".join(asides)}
    if marks.PROPOSED in text:
        _own_proposals(signs)
    if unknown is not None:
        unknown += faults
    return signs


def parse_line(
    line: Line, language: str | None, file: str, start: int = 0, cdli: bool | None = None
) -> list[KalamosError]:
    """Give a line its signs, and return its faults. Its text begins `start` characters in."""
    unknown: list[KalamosError] = []
    try:
        line.signs = parse_signs(line.text, language, cdli, unknown)
    except KalamosError as unreadable:
        return [note_fault(line, unreadable, file, start)]
    for fault in unknown:
        fault.file, fault.line, fault.column = file, line.number, start + (fault.column or 1)
    return unknown


def as_in_atf(text: str) -> str:
    """A line with the conventions of print rewritten, as its signs are rendered."""
    return " ".join(map(in_atf, split_line(text)))


def parse_lines(document: Document, options: ReadOptions) -> None:
    """Fill in the label and signs of each line that has only its text, and report the faulty ones."""
    fresh = [
        line for line in document.lines if line.signs is None and not (line.extra and FAULT in line.extra)
    ]
    faults = []
    labelled = read_headings(document, fresh)
    for line, start in labelled:
        faults += parse_line(line, line.language or document.language or options.lang, document.origin, start)
    fresh = [line for line, _ in labelled]
    settle_spaces(document.lines if options.ignore_spaces else fresh, options.ignore_spaces)
    tell_of_counting(document, fresh, options)
    if len(faults) > 1 and not any(line.signs for line in document.lines):
        faults[0].cause += f" (none of the {len(faults)} lines can be read)"
        del faults[1:]
    for found in faults:
        options.report(found)


def tell_of_counting(document: Document, lines: Sequence[Line], options: ReadOptions) -> None:
    if counted := _counting(lines):
        options.notify(
            f"{document.origin}:{counted.number}: the numbers that start these lines are read as numerals;"
            " if they are line numbers, put a stop or a tab after each"
        )


def has_underscores(text: str) -> bool:
    """Whether a text marks logograms as CDLI does."""
    return _UNDERSCORES.search(text) is not None


def note_fault(line: Line, fault: KalamosError, file: str, start: int) -> KalamosError:
    """Mark a line as unreadable, and place its fault in the file. Its text begins `start` characters in."""
    line.extra = (line.extra or {}) | {FAULT: fault.cause}
    return KalamosError(fault.cause, file, line.number, start + (fault.column or 1))


def settle_spaces(lines: Iterable[Line], ignore: bool = False) -> None:
    """Forget the spaces between glyphs where they part signs, not words."""
    spaced = [
        line
        for line in lines
        if not line.text.isascii() and _GLYPH.search(line.text) and len(line.text.split(None, 1)) > 1
    ]
    by_sign = spaced if ignore else [line for line in spaced if _is_spaced_by_sign(line.text)]
    # In a text that plainly spaces its words, a short line may well be all one-sign words.
    if len(spaced) - len(by_sign) > max(4, len(by_sign)):
        by_sign = [line for line in by_sign if len(line.signs or ()) > 7]
    for line in by_sign:
        signs = line.signs or []
        for sign, following in pairwise(signs):
            if sign.after == " " and _is_unread(sign) and _is_unread(following):
                sign.after = None


def join_signs(parts: Sequence[Sign]) -> Sign:
    """Make one sign of neighbouring bare glyphs, as a compound reading needs. Their marks are kept."""
    first, last = parts[0], parts[-1]
    typed = "".join(part.typed or part.glyph for part in parts) if any(part.typed for part in parts) else None
    return Sign(
        "".join(part.glyph for part in parts),
        after=last.after,
        state=first.state if all(part.state == first.state for part in parts) else "damaged",
        flags="".join(dict.fromkeys("".join(part.flags for part in parts))),
        language=first.language,
        typed=typed,
        extra=((first.extra or {}) | (last.extra or {})) or None,
    )


def _counting(lines: Sequence[Line]) -> Line | None:
    """The first of three lines in a row that start with bare numbers, each one more than the last."""
    numbered = [
        (line, int(found[1])) for line in lines if not line.label and (found := _NUMERAL.match(line.text))
    ]
    runs = zip(numbered, numbered[1:], numbered[2:], strict=False)
    return next(
        (
            a
            for (a, i), (_, j), (c, k) in runs
            if i + 2 == j + 1 == k and (c.number or 0) - (a.number or 0) == 2
        ),
        None,
    )


def _check_brackets(text: str, in_force: str) -> None:
    """A break may run on past either end of the line. Other slips would give signs a wrong state or role."""
    for mark in in_force:
        if opener := _MUST_CLOSE.get(mark):
            # `⟨` and `«` stand for the same marks.
            plain = [character.translate(marks.PLAIN_BRACKETS) for character in text]
            column = bisect_right(list(accumulate(map(len, plain))), "".join(plain).rfind(opener)) + 1
            raise KalamosError(f"'{opener}' is never closed", column=column)
    text = _ERASED.sub(r"<<\1>>", text)
    # Each reading of `a[b/a[d` repeats the bracket.
    if (twice := _BRACKET_TWICE.search(text)) and "/" not in text and not re.search(marks.COMMENT, text):
        cause = "'[' stands inside another '['" if twice[0][0] == "[" else "']' closes no '['"
        raise KalamosError(cause, column=twice.end())


def _parse_glyphs(text: str) -> list[Sign | Gap]:
    signs: list[Sign | Gap] = []
    for word in signlist.canonical(text).split():
        signs += map(Sign, word)
        signs[-1].after = " "
    return signs


def _is_spaced_by_sign(text: str) -> bool:
    return all(len(run[0]) == 1 or signlist.name_of(run[0]) for run in _GLYPHS.finditer(text))


def _is_unread(sign: Sign | Gap) -> bool:
    return isinstance(sign, Gap) or sign.reading is None


def split_line(text: str) -> list[str]:
    """Its words, and its asides, which may hold spaces."""
    return re.findall(_WORD, text) if _HOLDS_SPACES.search(text) else text.split()


def _starts(words: list[str], text: str) -> list[int]:
    starts, end = [], 0
    for word in words:
        starts.append(text.index(word, end))
        end = starts[-1] + len(word)
    return starts


def _unknown_values(signs: Sequence[Sign | Gap], start: int, length: int) -> Iterator[KalamosError]:
    for sign in signs:
        if sign.extra and UNKNOWN in sign.extra:
            column, _, cause = sign.extra[UNKNOWN].partition(" ")
            sign.extra = sign.extra | {UNKNOWN: cause}
            yield KalamosError(cause, column=start + min(int(column), length))


def _own_proposals(signs: list[Sign | Gap]) -> None:
    """Copies of a cached word must not share a list."""
    for gap in signs:
        if isinstance(gap, Gap) and gap.proposal:
            gap.proposal = [replace(sign, guesses=dict(sign.guesses or {})) for sign in gap.proposal]
