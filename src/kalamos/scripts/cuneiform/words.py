"""Reads one run of text without spaces into signs. Lines repeat their words, so `parse` caches these."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from kalamos.document import Gap, Guess, Role, Sign
from kalamos.errors import KalamosError
from kalamos.patterns import deferred
from kalamos.scripts.cuneiform import marks, signlist
from kalamos.scripts.cuneiform.edition.determinatives import with_lost_found
from kalamos.scripts.cuneiform.edition.names import with_names_read
from kalamos.scripts.cuneiform.edition.notation import in_atf
from kalamos.scripts.cuneiform.layout import plain_form
from kalamos.scripts.cuneiform.lines import UNKNOWN
from kalamos.scripts.cuneiform.spelling import BRACKETS_IN_SIGN, LIST_NUMBER, NAME_WEDGES, reading_of, recase

_NOT_IN_SIGNS = deferred(r"%(n|.*/n|.*grc|arc|.*-949)$")

LONGEST_CACHED = 60

_INVISIBLE = deferred("[\u00ad\u200b-\u200f\u2060\ufeff\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_BY_SOFT_HYPHEN = deferred(r"(?<!\w)\w++(?:\u00ad\w++)++")
_ASIDE = deferred(rf"{marks.COMMENT}|[=~\"“”#]|@?&[&0-9]*|,?![a-z]{{2}}|vacat|sic!?")
_NOT_IN_PARTS = deferred(rf"[%|:*]|[.+,]-|{_INVISIBLE.pattern}")
_HYPHENATED = deferred("[^-]*+-|[^-]++")
_PIECE = deferred(rf"(?P<glyphs>{marks.GLYPH}+)|{marks.SIGN}|(?P<mark>{marks.MARK})|{marks.JOINER}")
_JOINER = deferred(marks.JOINER)
_RAISED_NUMBER = deferred(r"[⁰¹²³⁴-⁹]++(?!\w)")  # before a name, it is a determinative
_TEX_INDEX = deferred(r"[^_]*[^\W\d_]\$?_(?=\{?[0-9]++(?![(/]))")
_SHAPE = deferred(r"\\[a-z0-9]{1,3}(?!\w)|\$[0-9](?![0-9(/])")  # or the zone in which a sign stands
_SHIFT = deferred(marks.SHIFT)
_OPENER = deferred(rf"[\[⸢˹⌈⌜({{<⟨〈‹«⟪~{marks.PROPOSED}]|\$(?!>)")
_INNER_BRACKET = deferred(f"[{BRACKETS_IN_SIGN}]")
_UNNAMED = deferred(rf"[0-9]|N[0-9₀-₉]|{LIST_NUMBER}")
_MIXED_CASE = deferred("([a-zšṣṭśŋ]++[₀-₉]*+)[A-ZŠṢṬŚŊ]")  # pasting lowers the raised d of ᵈEN
_IS_NUMBER = deferred(r"[0-9]|[nN](\(|$)")
_LOWERED_END = deferred("([A-ZŠṢṬŚŊ]{2,}+[₀-₉]*+)([a-zšṣṭśŋ]++[₀-₉]*+)$")
_ONLY_MARKS = "]⸢⸣}#?!_"
_PARTS = (0, "gap", "raised", "punctuation", "qualifiers", "variants")
_UNKNOWN_MODEL = Guess("unknown", 0.0)


class Context(Struct, frozen=True, cache_hash=True, gc=False):
    """All that a word's meaning owes to the words before it."""

    cdli: bool = False  # capitals are unread signs, not logograms
    base: str = "akk"  # the line's language
    in_force: str = ""
    is_print: bool = False  # not a line of an ATF file, so a name may have a capital
    language: str | None = None  # set by a shift
    spelt: bool = False  # the shift is to an alphabet or a normalisation, so there are no signs
    until: str = ""  # the mark whose end also ends the shift
    outer: str | None = None  # the language to go back to then
    has_unknown: bool = False  # the last word has a value that no sign has


# Caches share these signs, so they must be copied before they are changed. Tuples spare the collector.
Read = tuple[tuple[Sign | Gap, ...], Context]


def read_word(text: str, context: Context) -> Read:
    """The signs of a word, none if it is an aside such as `=`. A fault's column counts from the word."""
    if _ASIDE.fullmatch(text):
        return (), context
    if context.spelt and not text.startswith("%"):
        return (), _pass(text, context, opening=False)
    if "_" in text and "_" not in context.in_force and (index := _TEX_INDEX.match(text)):
        raise KalamosError("write an index as ₂ or 2, with no '_'", column=index.end())
    typed, is_sumerian = text, (context.language or context.base) == "sux"
    if "\u00ad" in text:
        text = _BY_SOFT_HYPHEN.sub(_without_soft_hyphens, text)
    if context.is_print and not (is_sumerian or context.cdli):
        text = with_names_read(text)
    text = in_atf(text, is_sumerian)
    if text[0] == "(" and _ASIDE.fullmatch(text):
        return (), context
    try:
        signs, after = _read_by_parts(text, context) or _WordReader(_INVISIBLE.sub("", text), context).read()
    except KalamosError as fault:
        fault.column = min(fault.column or 1, len(typed))
        raise
    if context.cdli and ("_" in text or "_" in context.in_force):
        joined = list(signs)
        # CDLI joins the parts of a logogram with a hyphen, where the other styles have a stop.
        for place, (sign, following) in enumerate(pairwise(signs)):
            if sign.after == "-" and sign.role == "logogram" == following.role and sign.typed:
                joined[place] = replace(sign, after=".", typed=sign.typed.removesuffix("-") + "-")
        signs = tuple(joined)
    return signs, after


def _without_soft_hyphens(found: re.Match[str]) -> str:
    """A word processor puts them inside a value, and the text of a PDF has them for hyphens."""
    parts = found[0].split("\u00ad")
    whole, apart = "".join(parts), "-".join(parts)
    if whole.isupper() or not all(signlist.is_listed(reading_of(part).lower()) for part in parts):
        return whole
    if signlist.is_listed(reading_of(whole).lower()):
        cause = (
            f"a soft hyphen, which is not seen, stands in '{whole[:40]}'; type that again, or {apart[:40]}"
        )
        raise KalamosError(cause, column=found.start() + len(parts[0]) + 1)
    return apart


def _read_by_parts(text: str, context: Context) -> Read | None:
    """The quick way to read a new word: its parts between hyphens have nearly all been seen before."""
    if text[-1] == "-" or len(text) > LONGEST_CACHED or _NOT_IN_PARTS.search(text):
        return None
    signs: list[Sign | Gap] = []
    try:
        for part in _HYPHENATED.findall(text):
            found, context = _read_part(part, context)
            if not found or context.has_unknown:
                return None
            signs += found
    except KalamosError:
        return None  # reading the whole word will find its column
    return tuple(signs), context


@lru_cache(maxsize=1 << 14)
def _read_part(text: str, context: Context) -> Read:
    return _WordReader(text, context).read(space="" if text.endswith("-") else " ")


@lru_cache(maxsize=4096)
def _pass(text: str, context: Context, opening: bool) -> Context:
    """Move the context over marks and shifts."""
    if not text:
        return context
    context = replace(context, in_force=marks.pass_marks(text, context.in_force, opening))
    if context.until and context.until not in context.in_force:
        context = replace(context, language=context.outer, spelt=False, until="", outer=None)
    if shift := _SHIFT.search(text):
        if not context.until and (until := re.search("[<{+=]", context.in_force)):
            context = replace(context, until=until[0], outer=context.language)
        # `%g` only says that signs are named, not read.
        language = context.language if shift[0] == "%g" else marks.language_code(shift[0][1:])
        context = replace(context, language=language, spelt=bool(_NOT_IN_SIGNS.match(shift[0])))
    return context


class _UnknownValueError(KalamosError):
    def __init__(self, cause: str, reading: str) -> None:
        super().__init__(cause)
        self.reading = reading


class _WordReader:
    def __init__(self, text: str, context: Context) -> None:
        self.text = text
        self.context = context
        self.signs: list[Sign | Gap] = []
        self.typed = ""  # the last sign, with the marks before it

    def read(self, space: str = " ") -> Read:
        text = self.text
        at = since = 0
        joiner: tuple[int, int] | None = None
        while at < len(text):
            if self.signs and joiner is None:
                # After a determinative, a colon is the ditto sign.
                if (found := _JOINER.match(text, at)) and text[at - 1 : at + 1] != "}:":
                    joiner, at = (at - since, found.end() - since), found.end()
                    continue
                if at == since and "°" not in self.context.in_force and (found := _SHAPE.match(text, at)):
                    at = found.end()
                    continue
            if text[at] in _ONLY_MARKS:  # much quicker than the pattern, which tries them last
                at += 1
                continue
            piece = _PIECE.match(text, at)
            if piece is None:
                raise KalamosError(_stray(text[at]), column=at + 1)
            is_attached = at == since or piece.end() == len(text)
            if piece["raised"] and self.signs and is_attached and (number := _RAISED_NUMBER.match(text, at)):
                cause = (
                    f"'{number[0]}' is raised; write an index as ₂ or 2, and leave out a footnote's number"
                )
                raise KalamosError(cause, column=at + 1)
            if piece["glyphs"] or piece["variants"] is not None:
                self._add(piece, text[since:at], joiner)
                since, joiner = piece.end(), None
            at = piece.end()
        rest = text[since:]
        if not self.signs:
            return (), _pass(rest, self.context, opening=True)
        if joiner:
            self._close(rest[: joiner[0]], rest[joiner[0] :] + space)
            self.context = _pass(rest[joiner[1] :], self.context, opening=True)
            if rest[joiner[0]] in ".,":
                self.signs[-1].after = " "
        else:
            self._close(rest, "", " ")
        return tuple(self.signs), self.context

    def _add(self, piece: re.Match[str], between: str, joiner: tuple[int, int] | None) -> None:
        if not self.signs:
            behind, joined, before = "", "", between
        elif joiner:
            behind, joined, before = (
                between[: joiner[0]],
                between[joiner[0] : joiner[1]],
                between[joiner[1] :],
            )
        else:
            opener = _OPENER.search(between)
            cut = opener.start() if opener else len(between)
            behind, joined, before = between[:cut], "", between[cut:]
        context = self.context
        if behind or before:
            context = _pass(before, _pass(behind, context, opening=False), opening=True)
        glyphs = piece["glyphs"] and signlist.canonical(piece["glyphs"])
        try:
            known, inner = (
                (_glyph(glyphs[0], context), "")
                if glyphs
                else _sign_or_gap(piece.group(*_PARTS), before, context)
            )
        except KalamosError as fault:
            fault.column = piece.start() + 1
            raise
        sign = replace(known)
        if sign.extra:
            sign.extra = {UNKNOWN: f"{piece.start() + 1} {sign.extra[UNKNOWN]}"}
        if self.signs and joined:
            self._close(behind, joined)
        elif self.signs:
            last = self.signs[-1]
            in_braces = "{" in between or "}" in between or "determinative" in (last.role, sign.role)
            touching = in_braces or ((last.role or sign.role) and not (_is_bare(last) or _is_bare(sign)))
            self._close(behind, "", "" if touching else None)
        self.context = _pass(inner, context, opening=False) if inner else context
        if sign.extra:
            self.context = replace(self.context, has_unknown=True)
        self.signs.append(sign)
        self.typed = before + (glyphs[0] if glyphs else piece[0])
        if glyphs and len(glyphs) > 1:
            sign.typed = self.typed if before else None
            self.signs += [_glyph(glyph, context) for glyph in glyphs[1:]]
            self.typed = glyphs[-1]

    def _close(self, behind: str, joiner: str, after: str | None = None) -> None:
        """Give the last sign the marks and the joiner that follow it."""
        sign = self.signs[-1]
        sign.after = marks.canonical_joiner(joiner) if after is None and joiner else after
        if behind:
            self.context = _pass(behind, self.context, opening=False)
            if "#" in behind and sign.state == "preserved":
                sign.state = "damaged"
            if isinstance(sign, Sign):
                sign.flags = _flags(sign.flags + behind)
        typed = self.typed + behind + (joiner if joiner != sign.after else "")
        if behind.strip("}") or typed != plain_form(sign):
            sign.typed = typed


def _is_bare(sign: Sign | Gap) -> bool:
    return isinstance(sign, Sign) and sign.reading is None


@lru_cache(maxsize=1 << 10)
def _flags(text: str) -> str:
    return "!" * ("!" in text) + "?" * ("?" in text) + "*" * ("*" in text)


def _language(context: Context) -> str | None:
    language = "akk" if "_" in context.in_force and context.base == "sux" else context.language
    return None if language == context.base else language


def _glyph(glyph: str, context: Context) -> Sign:
    return Sign(glyph, state=marks.state_under(context.in_force), language=_language(context))


@lru_cache(maxsize=1 << 14)
def _sign_or_gap(parts: tuple[str, ...], before: str, context: Context) -> tuple[Sign | Gap, str]:
    """From a match of `marks.SIGN` and its `_PARTS`: the sign, to be copied, and the brackets inside it."""
    text, gap, raised, punctuation, qualifiers, variants = parts
    inner = "".join(_INNER_BRACKET.findall(text))
    written = text.removesuffix(variants)
    state = marks.state_under(context.in_force)
    if gap:
        if written.startswith("["):
            state = "restored"
        elif "#" in written and state == "preserved":
            state = "damaged"
        return Gap(1 if written[0] in "xX×▒" else None, state=state), inner
    is_cut = inner and _INNER_BRACKET.search(written)
    if ("#" in written and state == "preserved") or (is_cut and state not in ("omitted", "excised")):
        state = "damaged"
    core = written.removesuffix(qualifiers)
    role: Role = "punctuation" if punctuation else _role_shown(core, bool(raised), before, context)
    try:
        (reading, glyph), extra = _reading_and_glyph(core, qualifiers, role), None
    except _UnknownValueError as fault:
        reading, glyph, extra = fault.reading, "", {UNKNOWN: fault.cause}
    flags = _flags(written.removeprefix("*") + ("?" if variants else ""))
    sign = Sign(glyph, reading, role, None, state, flags, _language(context), extra=extra)
    if marks.PROPOSED not in before:
        return sign, inner
    sign.extra = None
    sign.state, sign.after = "proposed", " "
    sign.propose("reading", sign.reading, _UNKNOWN_MODEL)
    return Gap(1, state=state, proposal=[sign], extra=extra), inner


def _role_shown(core: str, is_raised: bool, before: str, context: Context) -> Role:
    if "+" in context.in_force or core.startswith("⁺"):
        return "complement"
    if "{" in context.in_force or is_raised:
        return "determinative"
    reading = reading_of(core)
    if _IS_NUMBER.match(reading):
        return "number"
    sumerian = (_language(context) or context.base) == "sux"
    if not reading.islower() and reading == recase(reading, True) != reading.lower():
        return "unread" if (context.cdli or sumerian or "$" in before) and "~" not in before else "logogram"
    return "logogram" if "~" in before or ("_" in context.in_force and context.base != "sux") else "syllable"


@lru_cache(maxsize=1 << 14)
def _reading_and_glyph(core: str, qualifiers: str, role: Role) -> tuple[str, str]:
    reading = core if role == "punctuation" else reading_of(core)
    if not reading:
        raise KalamosError(_stray(core[0]))
    if role == "determinative" and reading in NAME_WEDGES:
        reading = "m"
    if mixed := _MIXED_CASE.match(reading):
        hint = f"; if '{mixed[1]}' is a determinative, write {{{mixed[1]}}}{reading[mixed.end(1) :][:40]}"
        raise KalamosError(f"'{reading[:40]}' turns from small letters to capitals{hint}")
    if mixed := _LOWERED_END.match(reading):
        hint = f"; if '{mixed[2][:40]}' was raised, write {mixed[1][:40]}{{+{mixed[2][:40]}}}"
        raise KalamosError(f"'{reading[:40]}' turns from capitals to small letters{hint}")
    if role != "complement":
        reading = recase(reading, role in ("logogram", "unread"))
    names = [reading_of(name) for name in marks.QUALIFIER.findall(qualifiers)]
    counted = _IS_NUMBER.match(reading) and not qualifiers.lstrip("#?*").startswith("!")
    if names and (counted or reading.endswith("ₓ")):
        reading += names.pop(0)
    if names:
        if "!" not in qualifiers and _is_index(reading, names[-1][1:-1]):
            raise KalamosError(f"write the index of '{reading}{names[-1]}' as ₂ or 2, with no brackets")
        if "!" in qualifiers:
            _listed(reading, reading)  # a correction must be to a real sign
        return reading, signlist.glyphs_of(names[-1][1:-1]) or _listed(names[-1][1:-1], reading)
    if role == "punctuation" or _IS_NUMBER.match(reading):
        return reading, signlist.glyphs_of(reading) or ""
    return reading, _listed(reading, reading)


def _is_index(reading: str, name: str) -> bool:
    """`ša(2)` is ša₂ as some type it, but in `min(2)` the number names the sign."""
    is_value = name.isdecimal() and signlist.is_listed(reading_of(reading + name))
    return is_value and signlist.glyphs_of(reading) != signlist.glyphs_of(name)


def _listed(name: str, reading: str) -> str:
    """The glyphs of a value or name: none for a real sign that Unicode lacks, and a fault for no sign."""
    if glyphs := signlist.glyphs_of(name):
        return glyphs
    plain = re.sub(r"[@~].*", "", name)
    # The index ₓ is the editor's word that no list has the value.
    if name in "xX" or name[0] == "|" or "ₓ" in name or signlist.is_listed(plain) or _UNNAMED.match(name):
        return ""
    near = signlist.near_values(plain[:40])
    hint = f"; did you mean {', '.join(near)}?" if near else ""
    if found := with_lost_found(plain[:40]):
        hint = f"; if a determinative has lost its raising, write {found}{hint}"
    where = "" if name == reading else f" in '{reading[:40]}({name[:40]})'"
    raise _UnknownValueError(f"no sign has the value '{name[:40]}'{where}{hint}", reading)


def _stray(character: str) -> str:
    name = unicodedata.name(character, f"U+{ord(character):04X}")
    if character.isalpha() and not name.startswith(("LATIN", "MODIFIER")):
        return f"'{character}' is {name.split()[0].title()} script, not cuneiform or its transliteration"
    shown = f"'{character}'" if character.isprintable() else name
    return f"{shown} has no meaning here in a transliteration"
