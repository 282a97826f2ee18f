"""Leiden+ for a text that has no mark-up, from the brackets and dots that print has."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, groupby

from kalamos.document import Document, Gap, Line, Reference, Token
from kalamos.formats.papyri.leiden_writer import note
from kalamos.formats.papyri.proposals import in_leiden, proposed
from kalamos.scripts.greek.forms import GREEK_LETTER, with_plain_deletions
from kalamos.scripts.greek.gaps import extent_of
from kalamos.scripts.greek.remarks import FLAG, LOST_LINES, READ_AS, hand_of, is_space, remarks
from kalamos.scripts.greek.scan import scan

_BRACKETS = str.maketrans(
    dict.fromkeys("⟨\u2329\u3008‹", "<")
    | dict.fromkeys("⟩\u232a\u3009›", ">")
    | {"⟦": "〚", "⟧": "〛", "⌊": "|_", "⌋": "_|", "⸌": "\\", "⸍": "/", "'": "’", "|": "", "*": "", '"': "”"}
)
_HIDDEN, _SHOWN = str.maketrans("()", "\5\6"), str.maketrans("\5\6", "()")
_EXPANSION = re.compile(rf"\((?:{GREEK_LETTER}|[\u0300-\u036f])+\??\)")
_BREAK = "\0"  # where a word runs on to the next line


def leiden_of(documents: Sequence[Document]) -> str:
    """For the parts of one text. Each side, column or section is a division."""
    parts = []
    for at, group in groupby(chain(*map(_texts, documents)), lambda pair: _division(pair[0].reference)):
        rows = [(line, text) for line, text in group if text.strip(f" {_BREAK}")]
        body = "".join(_row(line, text, number) for number, (line, text) in enumerate(rows, 1))
        parts += [f"{''.join(at)}<=\n{body}=>{'=D>' * len(at)}"] if rows else []
    if len(parts) > 1:  # the grammar has no text outside the divisions
        parts = [part if part.startswith("<D") else f"<D=.0{part}=D>" for part in parts]
    language = "la" if documents[0].language == "lat" else documents[0].language or "grc"
    return f"<S=.{language}" + "\n".join(parts) + "\n"


def _division(at: Reference | None) -> tuple[str, ...]:
    if at is None:
        return ()
    kind, names = "section", re.split("[.:]", at.section or "")
    if fragment := re.fullmatch(r"(?i)fr\w*\.? ?(\S+)", at.section or ""):
        kind, names = "fragment", [fragment[1]]
    kinds = [kind] * len(names)
    if kind == "section" and not at.line:  # the grammar numbers its lines, but they are not cited
        is_verse = re.search(r":[^.:]*$", at.section or "")
        kinds[-1 - bool(is_verse) :] = ["chapter", "verse"] if is_verse else ["passage"]
    levels = [*zip(names, kinds, strict=True), (at.side, "side"), (at.column, "column")]
    return tuple(f"<D=.{re.sub(r'[^0-9A-Za-z+,]+', '-', name)}.{kind}" for name, kind in levels if name)


def _row(line: Line, text: str, number: int) -> str:
    label = re.match("[0-9][0-9a-zA-Z/,]*", (line.reference and line.reference.line) or "")
    return f"{label[0] if label else number}.{'-' * text.startswith(_BREAK)} {text.strip(f' {_BREAK}')}\n"


def _texts(document: Document) -> Iterable[tuple[Line, str]]:
    """A treebank has no lines, so each of its sentences is one."""
    if document.lines:
        return zip(document.lines, _line_texts(document), strict=True)
    return (
        (
            Line(reference=s.reference),
            _balanced("".join(_word(t, ()) + " " * bool(t.after) for t in s.tokens)),
        )
        for s in document.sentences
    )


def _line_texts(document: Document) -> list[str]:
    tokens = [token for sentence in document.sentences for token in sentence.tokens]
    found = scan([line.text for line in document.lines])
    is_same = [written.text for written in found] == [token.text for token in tokens]
    texts, hand, speaker = [""] * len(document.lines), "m1", None
    for index, line in enumerate(document.lines):
        if line.speaker != speaker:
            texts[index], speaker = note(line.speaker or "") + " ", line.speaker
        if line.hand not in (None, hand) and not any(hand_of(remark[0]) for remark in remarks(line.text)):
            texts[index] += f"${line.hand} "
        hand = line.hand or hand
    if tokens and is_same:
        texts[found[0].line] += _between(document.lines[found[0].line].text[: found[0].start])
    for place, token in enumerate(tokens):
        cuts, index = found[place].cuts if is_same else (), token.line or 0
        first, *rest = _word(token, [cut[0] for cut in cuts]).split(_BREAK)
        texts[index] += first
        for (_, index, _), part in zip(cuts, rest, strict=False):
            texts[index] = _BREAK + texts[index] + part
        for step, between in enumerate(token.after.split("\n")):
            texts[min(index + step, len(texts) - 1)] += _between(between)
    return _balanced("\n".join(texts)).split("\n")


def _between(text: str) -> str:
    if not is_space(text):
        return ""
    parts = [" " * text[:1].isspace()]
    for remark in remarks(text):
        if hand := hand_of(remark[0]):
            parts.append(f"${hand} ")
        elif re.match(r"(?i)\(?(?:vac|v+\.?$)", remark[0]):
            parts.append(f"vac.{size[0] if (size := re.search('[0-9]+', remark[0])) else '?'} ")
        elif LOST_LINES.fullmatch(remark[0]):
            parts.append(_lost_lines(remark[0]))
        elif remark[0] != FLAG and not READ_AS.fullmatch(remark[0]):
            parts.append(note(remark[0]) + " ")
    return "".join(parts) or " " * bool(text.strip() and text[-1].isspace())


def _lost_lines(remark: str) -> str:
    count = re.search(r"\d+", remark)
    kind = "vestig" if re.search("(?i)traces|spuren|vestig|illeg", remark) else "lost"
    return f"{kind}.{count[0] if count else '?'}{'char' if 'char' in remark and count else 'lin'} "


def _word(token: Token, cuts: Sequence[int]) -> str:
    stops = [(gap.span, gap) for gap in token.gaps or () if gap.span] + [((cut, cut), None) for cut in cuts]
    text, done = "", 0
    for (start, stop), gap in sorted(stops, key=lambda pair: pair[0]):
        # The round brackets in a proposal's mark are no expanded abbreviation.
        mark = _BREAK if gap is None else _gap(token, gap).translate(_HIDDEN)
        text += _letters(token.text[done:start]) + mark
        done = stop
    text = _expanded(text + _letters(token.text[done:])).translate(_SHOWN)
    regular = token.normal if token.is_given("normal") else None
    if (regular or token.original) and not token.gaps and _is_whole(text):
        other = _expanded(_letters(regular or token.original or ""))
        if _is_whole(other):
            return f"<:{other}|reg|{text}:>" if regular else f"<:{text}|reg|{other}:>"
    return text


def _letters(text: str) -> str:
    if text in ("(", ")"):  # punctuation
        return f"*parens-punctuation-{'opening' if text == '(' else 'closing'}*"
    return with_plain_deletions(text).translate(_BRACKETS)


def _expanded(word: str) -> str:
    if not _EXPANSION.search(word):
        return word
    return f"({word})" if _is_whole(word) else _EXPANSION.sub(r"(\g<0>)", word)


def _is_whole(word: str) -> bool:
    """Whether each bracket that it opens or closes has its twin inside it."""
    while (shorter := re.sub(r"\[[^][]*\]|<[^<>]*>|〚[^〚〛]*〛|\{[^{}]*\}|\\[^\\/]*/", "", word)) != word:
        word = shorter
    return not re.search(r"[][<>〚〛{}\\/|]", word)


def _gap(token: Token, gap: Gap) -> str:
    """Its marks are set between \\1 and \\2 until `_balanced` knows whether a bracket is open around it."""
    typed = gap.typed or ""
    fewest, most, whole_lines = extent_of(typed)
    size = ".?" if most is None else f".{most}" if fewest == most else f"ca.{gap.length}"
    if most and re.search(r"\d[-–]\d", typed):
        size = f".{fewest}-{most}"
    markup = "lost.?lin" if whole_lines else f"[{size}]" if gap.state == "restored" else size
    return f"\1{in_leiden(markup, proposed(token, gap))}\2" + "]" * (typed == "]")


def _balanced(text: str) -> str:
    """Leiden+ closes a restoration before a gap, and has no bracket that stays open."""
    parts, is_open = [], False
    for piece in re.split(r"(\x01[^\x02]*\x02|[][])", text):
        if piece.startswith("\1"):
            gap = piece[1:-1]
            lost = f"[{gap}]" if gap[0] in ".c" else gap
            parts.append(f"]{lost}[" if is_open else gap)
        elif piece in ("[", "]"):
            parts.append(piece if is_open == (piece == "]") else "")
            is_open = piece == "["
        else:
            parts.append(piece)
    return re.sub(r"\[(\s*)\]", r"\1", "".join(parts) + "]" * is_open)
