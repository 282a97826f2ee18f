"""Find the written tokens in lines of Greek, and where its sentences end."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from kalamos.patterns import deferred
from kalamos.scripts.greek.forms import (
    APOSTROPHE,
    GAP_MARK,
    GREEK_LETTER,
    MISTYPED_APOSTROPHE,
    PROPOSAL,
    analysis_form,
    has_greek,
    is_gap,
    plain_form,
    with_plain_deletions,
    without_accents,
)
from kalamos.scripts.greek.remarks import LOST_LINES, masked

_OPENING = r"\[(<⟨〈‹⌊⸤⌈⸢\\⸌{⟦〚\u2329\u3008《⟪˹⌞⌜｛"
_CLOSING = r"\])>⟩〉›⌋⸥⌉⸣/⸍}⟧〛\u232a\u3009》⟫˺⌟⌝｝"
_LETTER = r"(?:[^\W_ʼ]|\u00ad(?!\s*$)|"
_LETTER += (
    r"[\u0300-\u036f\u200b-\u200f\u2060\ufeff\u0375\u0384´∆∑∏\ue000-\uf8ff\ufffd\U00010140-\U0001018e])"
)
_SPACING_BREATHING = r"[\u1fbd\u1fbf\u1ffe\u1fcd-\u1fcf\u1fdd-\u1fdf'’ʼ‘ʽ]"
_BARE_CAPITAL = r"[ΑΕΗΙΟΥΩΡ](?![\u0313\u0314]|[ιυΙΥ][\u0313\u0314]|[ἰ-ἷὐ-ὗ])"
_STARTS_WITH_VOWEL = deferred(r"\W*[αεηιουω]")
_CONSONANT = "[βγδζθκλμνξπρσςτφχψ]"
_PUNCTUATION = r"[.,;:·\u0387\u037e!?]"
_WORD = rf"""
    (?: {_SPACING_BREATHING}[\u0300\u0301\u0342]?(?={_BARE_CAPITAL})
      | [’ʼ\u1fbd\u1fbf](?={_CONSONANT}) | '(?=στ|γ[ώὼ]|λθ|[κξν]\b|π[ιίὶ]\b) )?
    (?: {GREEK_LETTER}+ | {GAP_MARK} | {PROPOSAL} | \[\.\] | \((?:[?!¨´`^῾᾿\s]|sic)\)
      | (?:(?<=[ὅὍ])|(?<=[οΟ]\u0314\u0301)),(?=τι(?![\w\u0300-\u036f]))  # ὅ,τι
      | (?<=\d)[.,/](?=\d) | {_LETTER} | [{_OPENING}{_CLOSING}|❛❜¯⧙⧘^]
      | (?<=\[)\.(?={_LETTER}) | (?<={_LETTER})\.(?={_LETTER}*\.|[α-ω]+\.\])
      | (?<=[\w\]])[-‐‑](?=[\w\[]|-?\??\)) | (?<=[\w-])\?(?=\))
      | (?<=\w){APOSTROPHE}(?={_CONSONANT}) )+
"""
_TOKEN = deferred(
    rf"""(?P<plain>(?:{GREEK_LETTER}+[ ](?={GREEK_LETTER}))+)  # most words, a run at a time
       | (?P<stop>(?!{GAP_MARK}|\[\.)\[?{_PUNCTUATION}(?![.\u0323])
                  (?:\(\?\))?[\]⟧〛}}⟩]*)
       | (?P<word>{_WORD}) | (?P<other>``|''|[-–—]+|\S)""",
    re.VERBOSE,
)
_ELISION = deferred(rf"(?:{APOSTROPHE}|{MISTYPED_APOSTROPHE})[\]⟧〛}}⟩/]*")
_LINE_END_HYPHEN = deferred(r"[-‐‑¬\u00ad]([\]⟧〛}⟩/]*)\s*$")
_OTHER_HYPHEN = deferred(r"(?<=[\w\u0300-\u036f])(?:\[[-‐‑]\]|(?P<dash>[–‒]))(?=\s*$)")
_ACCENT = deferred("[\u0300\u0301\u0342]")
# Whole words that have no accent.
_CLITIC = deferred(
    "[οη]|[οα]ι|ε[νιςκξ]|εις|ως|ου[κχ]?|[μσ](?:ου|οι|ε)|τι(?:ς|ν(?:[αι]|ο[ςυ]|ες|ας|ων)?|σιν?)?|[γτκ]ε|τοι|περ|νυν"
    "|π(?:ου|οι|ω|ως|η|οτε|οθεν)|ε(?:ιμι|στιν?|σμεν|στε|ισιν?)|φ(?:ημι|ησιν?|αμεν|ατε|ασιν?)|μιν|νιν|σφ\\w{1,4}"
)
_LABEL = deferred(rf"\s*(\d+(?:[./–-]\d+)*[a-z]?['′]?)[.):]?(?:\s+|$|(?={GREEK_LETTER}|[\[(⟦{{⟨<\\⸀-⸋]))")
_RIGHT_LABEL = deferred(r"(?:(?<=\s\s)|(?<=\t))(\d+)\s*$|(?<=\s)(\d*[05])\s*$")
# One letter, or a start with no accent, that ends as no Greek word does.
_ABBREVIATED = deferred("[Α-Ω][\u0313\u0314]?(?:[α-ω\u0313\u0314]{0,5}[βγδζθκλμπτφχ]|(?:[ιυ]\u0313?)?[νρξ]?)")
_LONGEST_ABBREVIATION = 6
_STOPS = frozenset(".;·!")
_ALWAYS_CLOSING = frozenset("”»’)")
_NEVER_ELIDED = ("ς", "ον", "ων", "ην", "ειν", "αι", "ει", "οι", "ου", "α", "ε", "η", "ο", "ω")
_DELETIONS = (("⟦", "⟧"), ("{", "}"))


class Written(Struct, gc=False):
    """One token. `start` lies in line number `line`, `end` in `last_line`."""

    text: str
    line: int
    start: int
    last_line: int
    end: int
    space_after: bool = True
    deleted: bool = False
    cuts: tuple[tuple[int, int, int], ...] = ()  # where it goes on: an offset in `text`, a line and a start

    def place(self, offset: int) -> tuple[int, int]:
        """The line of a character of `text`, and its offset in that line."""
        cut, line, start = max(c for c in ((0, self.line, self.start), *self.cuts) if c[0] <= offset)
        return line, start + offset - cut


def split_label(line: str) -> tuple[str, int, int]:
    """The number in either margin, or "", and where the text beside it starts and ends."""
    if left := _LABEL.match(line):
        return left[1], left.end(), len(line)
    if line.rstrip()[-1:].isdecimal() and (right := _RIGHT_LABEL.search(line)):
        return right[1] or right[2], 0, right.start()
    return "", 0, len(line)


def scan(lines: Sequence[str]) -> list[Written]:
    """The tokens of lines that hold no margin numbers. A hyphen at a line's end joins two parts."""
    tokens: list[Written] = []
    runs_on = quoting = False
    for number, line in enumerate(masked(lines) if any(map(has_greek, lines)) else lines):
        hyphen = None
        if number + 1 < len(lines):
            line = _with_plain_hyphen(line, lines[number + 1])
            hyphen = _LINE_END_HYPHEN.search(line)
        before = len(tokens)
        for start, end in _spans(line, quoting):
            text = line[start:end]
            token = Written(text, number, start, number, end, end == len(line) or line[end].isspace())
            quoting ^= text in "‘’'"
            if hyphen and start == hyphen.start() and _is_word_before(tokens[before:], start):
                tokens[-1].text += hyphen[1]
                tokens[-1].space_after = True
                break
            tokens.append(token)
        else:
            hyphen = None
        if runs_on and len(tokens) > before:
            first, rest = tokens[before - 1], tokens.pop(before)
            first.cuts += ((len(first.text), number, rest.start),)
            first.text += rest.text
            first.last_line, first.end, first.space_after = number, rest.end, rest.space_after
        runs_on = hyphen is not None or (
            runs_on and not line.strip() and not LOST_LINES.search(lines[number])
        )
    _mark_deletions(tokens)
    return tokens


def _with_plain_hyphen(line: str, following: str) -> str:
    """`[-]` divides a word. So does an en dash, if what stands on one side of it is no word."""
    if not (line.rstrip().endswith(("]", "–", "‒")) and (found := _OTHER_HYPHEN.search(line))):
        return line
    parts = [line[: found.start()].rsplit(None, 1)[-1], *following.split(None, 1)[:1]]
    if len(parts) < 2 or not all(map(has_greek, parts)):
        return line
    if found["dash"] and not (parts[1].islower() and any(map(_is_half_a_word, parts))):
        return line
    return f"{line[: found.start()]}-".ljust(len(line))


def _is_half_a_word(part: str) -> bool:
    letters = unicodedata.normalize("NFD", part.lower())
    is_marked = _ACCENT.search(letters) or re.search(APOSTROPHE, letters)
    return not (is_marked or _CLITIC.fullmatch("".join(filter(str.isalpha, letters))))


def _is_word_before(tokens: list[Written], position: int) -> bool:
    return bool(tokens) and tokens[-1].end == position and tokens[-1].text not in _STOPS


def _spans(line: str, quoting: bool) -> Iterator[tuple[int, int]]:
    position = 0
    while found := _TOKEN.search(line, position):
        start, position = found.span()
        text = found[0]
        if found.lastgroup == "plain":
            for word in text.split():
                yield start, (end := start + len(word))
                start = end + 1
            continue
        quoting ^= text in "‘’'"
        if found.lastgroup != "word":
            yield start, position
            continue
        if line.startswith(".", position) and _is_abbreviation(text, line, position):
            position += 1
            yield start, position
            continue
        # A round bracket that its word does not close is punctuation, not an abbreviation.
        surplus = text.count("(") - text.count(")")
        first = start + min(max(surplus, 0), len(text) - len(text.lstrip("(")))
        last = position - min(max(-surplus, 0), len(text) - len(text.rstrip(")")))
        if last == position and (mark := _ELISION.match(line, last)) and _is_elision(text, mark, quoting):
            last = position = mark.end()
        yield from pairwise(range(start, first + 1))
        if first < last:
            yield first, last
        yield from pairwise(range(last, position + 1))


def _is_abbreviation(word: str, line: str, stop: int) -> bool:
    """Of a name that stands before another, as in `Μ. Αὐρ. Ζώσιμος`."""
    if len(word) > _LONGEST_ABBREVIATION or not word.istitle():
        return False
    following = line[stop + 1 : stop + 4]
    is_cut_short = _ABBREVIATED.fullmatch(unicodedata.normalize("NFD", word))
    is_name = following.lstrip(" [")[:1].isupper() or following[1:] in ("υἱ", "υι", "θυ")  # Λ. υἱός
    return bool(is_cut_short) and following[:1] == " " and is_name


def _is_elision(word: str, mark: re.Match[str], quoting: bool) -> bool:
    """Tell an apostrophe from a closing quotation mark."""
    if mark[0][0] not in "’'":
        return True
    if not quoting:
        return not word.endswith("ς")
    following = without_accents(mark.string[mark.end() : mark.end() + 8].lower())
    if following.strip() and not _STARTS_WITH_VOWEL.match(following):
        return False
    return not without_accents(analysis_form(word)).endswith(_NEVER_ELIDED)


def _mark_deletions(tokens: list[Written]) -> None:
    """A deletion may run over several words. One that never closes takes only its own word."""
    for token in tokens:
        token.deleted = not plain_form(token.text)
    every = " ".join([token.text for token in tokens])
    if not any(mark in every for mark in ("⟦", "〚", "[[", "{")):
        return
    texts = [with_plain_deletions(token.text) for token in tokens]
    for opening, closing in _DELETIONS:
        opened = None
        for index, text in enumerate(texts):
            if opened is not None and closing in text.partition(opening)[0]:
                for inside, own in zip(tokens[opened : index + 1], texts[opened : index + 1], strict=True):
                    inside.deleted |= not (opening in own or closing in own) or own in (opening, closing)
                opened = None
            if opening in text:
                opened = None if closing in text.rpartition(opening)[2] else index


def sentence_ends(tokens: Sequence[Written], new_starts: Sequence[int], greek: bool = True) -> list[int]:
    """The index after the last token of each sentence. A stop ends one, and so does each of these lines."""
    ends = []
    stopped = False
    for index, token in enumerate(tokens):
        if index:
            before = tokens[index - 1]
            is_new = token.line > before.last_line and (
                bisect_right(new_starts, token.line) > bisect_right(new_starts, before.last_line)
            )
            if is_new or (stopped and not _closes(token, before)):
                ends.append(index)
                stopped = False
        stopped = stopped or (_is_stop(token) and (greek or token.text in ".?!"))
    return [*ends, len(tokens)] if tokens else []


def _is_stop(token: Written) -> bool:
    return analysis_form(token.text) in _STOPS and not token.deleted and token.text != "[.]"


def _closes(token: Written, before: Written) -> bool:
    """Whether a token after a stop still belongs to the sentence, as a closing quote does."""
    if token.text in _ALWAYS_CLOSING or _is_stop(token):
        return True
    is_mark = not any(c.isalnum() for c in token.text) and not is_gap(token.text)
    return is_mark and not before.space_after and token.space_after
