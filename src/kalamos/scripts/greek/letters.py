"""A Greek text letter by letter, and how a model's proposal goes back into it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from operator import attrgetter

from kalamos.document import Document, Gap, Line, Sentence, Span, State, Token, Word
from kalamos.document.edits import relinking
from kalamos.errors import KalamosError
from kalamos.patterns import deferred
from kalamos.scripts.base import Proposal, Unit
from kalamos.scripts.greek.forms import (
    APOSTROPHE,
    ELISION,
    PROPOSED,
    UNDERDOT,
    plain_form,
    with_plain_deletions,
    without_accents,
)
from kalamos.scripts.greek.gaps import BREAK, LETTER, WHOLE_LINES, gaps_in, proposed_letters, with_proposal
from kalamos.scripts.greek.remarks import LOST_LINES
from kalamos.scripts.greek.scan import Written, scan
from kalamos.scripts.greek.sentences import DELETED, forms_of

# The letters of an expanded abbreviation were never written, like those that the scribe left out.
_BRACKETS: dict[State, tuple[str, str]] = {
    "restored": ("[⌊⸤", "]⌋⸥"),
    "proposed": (PROPOSED, ""),
    "omitted": ("(<⟨\u2329\u3008‹", ")>⟩\u232a\u3009›"),
    "excised": ("{⟦〚", "}⟧〛"),
}
_OPENS = {bracket: state for state, pair in _BRACKETS.items() for bracket in pair[0]}
_CLOSES = {bracket: state for state, pair in _BRACKETS.items() for bracket in pair[1]}
_STRONGEST_FIRST: tuple[State, ...] = ("excised", "proposed", "omitted", "restored")
_NO_LETTERS = deferred(r"\((?:\?|!|sic)\)|\*[^*]+\*|(?<![a-z])vac(?:at)?(?![a-z])")

_Letter = tuple[str, str, State]


def units(document: Document) -> list[Unit]:
    found: list[Unit] = []
    inside: frozenset[State] = frozenset()
    line = None
    for sentence in document.sentences:
        for token in sentence.tokens:
            if token.line != line:  # a round or pointed bracket that is never closed ends with its line
                line, inside = token.line, inside - {"omitted"}
            first, done = len(found), 0
            for gap in (*(token.gaps or ()), None):
                start, stop = gap.span if gap and gap.span else (len(token.text),) * 2
                if DELETED in (token.extra or ()):
                    inside |= {"excised"}
                if token.text not in "()":  # alone, they are punctuation
                    letters, inside = _letters(token.text[done:start], inside)
                    found += [Unit(*letter, "", line) for letter in letters]
                if gap:
                    inside -= {"restored"} if gap.typed == "]" else set()
                    found.append(Unit("", gap.typed or "", gap.state, "", line, gap))
                done = stop
            inside -= {"excised"}
            if len(found) > first:
                found[-1] = found[-1]._replace(after=" ")
            if len(token.after) > 1 and LOST_LINES.search(token.after):
                found.append(Unit("", WHOLE_LINES, "restored", " ", line, Gap(typed=WHOLE_LINES)))
    return found


@lru_cache(maxsize=1 << 16)
def _letters(text: str, inside: frozenset[State]) -> tuple[list[_Letter], frozenset[State]]:
    """With the brackets that are open before the text, and after it."""
    letters: list[_Letter] = []
    text = with_plain_deletions(_NO_LETTERS.sub("", text))
    for cluster in LETTER.findall(unicodedata.normalize("NFD", text)):
        if cluster[0] in _OPENS:
            inside |= {_OPENS[cluster[0]]}
        elif cluster[0] in _CLOSES:
            inside -= {_CLOSES[cluster[0]], "proposed"}
        elif re.match(APOSTROPHE, cluster):
            letters[-1:] = [(key, shown + ELISION, state) for key, shown, state in letters[-1:]]
        elif cluster[0].isalnum() and cluster[0] != "ʹ":
            seen: State = "damaged" if UNDERDOT in cluster else "preserved"
            shown = unicodedata.normalize("NFC", cluster.replace(UNDERDOT, ""))
            key = without_accents(plain_form(f"α{cluster[0]}α").lower())[1:-1].replace("ς", "σ")
            letters.append((key, shown, next((s for s in _STRONGEST_FIRST if s in inside), seen)))
    return letters, inside


def placed_gaps(document: Document) -> Iterator[tuple[Gap, tuple[int, int]]]:
    """Each gap with its line and its offset there; none, unless the tokens are those of the lines."""
    tokens = [token for sentence in document.sentences for token in sentence.tokens]
    found: list[Written] = scan([line.text for line in document.lines])
    if [written.text for written in found] == [token.text for token in tokens]:
        for token, written in zip(tokens, found, strict=True):
            yield from ((gap, written.place(gap.span[0])) for gap in token.gaps or () if gap.span)


def propose(document: Document, proposals: Iterable[Proposal]) -> None:
    """The token and its line get the marked text, and the token's words are made anew."""
    by_gap = {id(p.gap): p._replace(text=_checked(p.text)) for p in proposals}
    for gap, (index, start) in reversed(list(placed_gaps(document))):
        if (proposal := by_gap.get(id(gap))) and gap.span:
            line, stop = document.lines[index], start + gap.span[1] - gap.span[0]
            line.text = line.text[:start] + with_proposal(gap.typed or "", proposal.text) + line.text[stop:]
    for sentence in document.sentences:
        changed = {place for place, token in enumerate(sentence.tokens) if _write_into(token, by_gap)}
        if changed:
            _renew_words(sentence, changed)


def supply(document: Document, sentence: Sentence, token: Token, gap: Gap, text: str) -> None:
    """Put a person's restoration in a gap's place, in plain brackets."""
    restored = f"[{unicodedata.normalize('NFC', _checked(text))}]"
    places = [(document.lines[index], at) for other, (index, at) in placed_gaps(document) if other is gap]
    if not places and any(line.text for line in document.lines):
        raise KalamosError("the words are no longer those of the lines; type the restoration into the text")
    assert gap.span
    _retype(*next(iter(places), (Line(), 0)), sentence, token, gap.span, restored)
    mark = {BREAK: f"{restored}|{gap.typed}|{token.text}"}
    for one in _divided(sentence, token):
        one.extra = (one.extra or {}) | mark


def reopen(document: Document, sentence: Sentence, token: Token) -> Gap:
    """Take back what `supply` last put into the token, and into the words that it made with it."""
    mark = (token.extra or {})[BREAK]
    restored, typed, whole = mark.split("|", 2)
    texts, tokens = [written.text for written in scan([whole])], sentence.tokens
    at = next(n for n, other in enumerate(tokens) if other is token)
    starts = range(max(at - len(texts) + 1, 0), at + 1)
    first = next((n for n in starts if [t.text for t in tokens[n : n + len(texts)]] == texts), None)
    if first is None:
        raise KalamosError("these words have changed since they were restored; undo that, or edit the text")
    token, *others = tokens[first : first + len(texts)]
    with relinking(sentence):
        sentence.words = [w for w in sentence.words if w.token not in range(first + 1, first + len(texts))]
        del tokens[first + 1 : first + len(texts)]
    token.text, token.after = whole, [token, *others][-1].after
    token.extra = {key: value for key, value in (token.extra or {}).items() if key != BREAK} or None
    start = whole.index(restored)
    line = next((line for line in document.lines[token.line or 0 :] if restored in line.text), Line(restored))
    place = line.text.find(whole) + start if whole in line.text else line.text.index(restored)
    _retype(line, place, sentence, token, (start, start + len(restored)), typed)
    return next(gap for gap in token.gaps or () if gap.span and gap.span[1] > start)


def _divided(sentence: Sentence, token: Token) -> list[Token]:
    """Make a token of each word that it now holds."""
    found = scan([token.text])
    if len(found) < 2:
        return [token]
    tokens = [token, *(Token(line=token.line) for _ in found[1:])]
    afters = [*(token.text[a.end : b.start] for a, b in pairwise(found)), token.after]
    at = next(n for n, other in enumerate(sentence.tokens) if other is token)
    stop = 1 + max(n for n, word in enumerate(sentence.words) if word.token == at)
    with relinking(sentence) as links:
        for one, written, after in zip(tokens, found, afters, strict=True):
            one.text, one.after, one.gaps = written.text, after, gaps_in(written.text)
        sentence.tokens[at : at + 1] = tokens
        sentence.words[stop:stop] = added = [Word() for _ in tokens[1:]]
        links.tokens |= {id(word): one for word, one in zip(added, tokens[1:], strict=True)}
    _renew_words(sentence, set(range(at, at + len(tokens))))
    return tokens


def _retype(line: Line, at: int, sentence: Sentence, token: Token, span: Span, text: str) -> None:
    """Replace a span of a token, which stands in its line from `at`. Its other gaps keep their guesses."""
    start, stop = span
    line.text = line.text[:at] + text + line.text[at + stop - start :]
    token.text = token.text[:start] + text + token.text[stop:]
    shift = len(text) - (stop - start)
    kept = {g.span[0] + shift * (g.span[0] > start): g for g in token.gaps or () if g.span and g.span != span}
    token.gaps = gaps_in(token.text)
    for gap in token.gaps or ():
        if gap.span and (old := kept.get(gap.span[0])):
            gap.proposal, gap.guesses = old.proposal, old.guesses
    _renew_words(sentence, {next(n for n, other in enumerate(sentence.tokens) if other is token)})


def _checked(text: str) -> str:
    if re.search(rf"[][{PROPOSED}<>|=:]|[^\S ]", text) or len(text) > 200:
        raise KalamosError(f"a proposal is a few plain words, not {text[:40]!r}")
    return re.sub(" +", " ", text) if text.strip() else ""


def _write_into(token: Token, by_gap: dict[int, Proposal]) -> bool:
    """Returns whether its text changed."""
    before, shift = token.text, 0
    for gap in token.gaps or ():
        assert gap.span is not None
        start, stop = gap.span[0] + shift, gap.span[1] + shift
        marked = token.text[start:stop]
        if proposal := by_gap.get(id(gap)):
            marked = with_proposal(gap.typed or "", proposal.text)
            if proposal.text:
                gap.propose("proposal", proposed_letters(proposal.text), proposal.guess)
            else:
                proposal.withdraw()
        token.text = token.text[:start] + marked + token.text[stop:]
        gap.span = (start, start + len(marked))
        shift += len(marked) - (stop - start)
    return token.text != before


def _renew_words(sentence: Sentence, changed: set[int]) -> None:
    """A person's analysis stays, on a token's first new word. A model's is out of date."""
    for word in sentence.words:
        for field in [field for field in word.guesses or () if word.guess(field) and field != "form"]:
            word.confirm(field, None)
    with relinking(sentence) as links:
        renewed: list[Word] = []
        for place, group in groupby(sentence.words, attrgetter("token")):
            words = [word for word in group if place is not None or not word.guess("form")]
            if place in changed:
                forms = forms_of(sentence.tokens[place].text)
                added = [Word(language=words[0].language) for _ in forms[len(words) :]]
                words = words[: len(forms)] + added
                for word, form in zip(words, forms, strict=True):
                    word.form, links.tokens[id(word)] = form, sentence.tokens[place]
            renewed += words
        sentence.words = renewed
    sentence.span = None
    sentence.extra = {key: value for key, value in (sentence.extra or {}).items() if key != "text"} or None
