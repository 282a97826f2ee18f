"""Compile the Oracc Sign List (an ASL file) into the index that `signlist` loads."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from kalamos.scripts.cuneiform.signlist import GLYPHS, canonical, list_number

# Values that the ORACC corpora write with another glyph than the list's, or where it has none.
_CORPUS_GLYPHS = {"geš₂": "𒐕", "gi₃": "𒐕", "sukud": "𒃴", "kam~v": "𒄰"}
# Numbers of printed lists that the list lacks, or gives to another sign: ŠU₂'s stand under |ŠU₂.DUN₄|.
_NUMBERS = {"SLLHA7": "SU", "SLLHA97": "AK", "SLLHA533": "|ME.U.U.U|", "SLLHA579": "A", "SLLHA312": "KALAM@g"}
_NUMBERS |= dict.fromkeys(("SLLHA545", "MZL869", "HZL251"), "ŠU₂")


@dataclass
class _Block:
    """A `@sign`, or a `@form` of its `parent`."""

    name: str
    deprecated: bool
    parent: "_Block | None" = None
    glyphs: str = ""
    has_own_encoding: bool = True
    aliases: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    old_values: list[str] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)


def compile_sign_index(asl: Path, index: Path) -> None:
    blocks = _read_blocks(asl.read_text(encoding="utf-8"))
    _share_glyphs(blocks)
    # Where two blocks claim a reading or a glyph, a current sign beats a form or a deprecated one.
    blocks.sort(key=lambda b: (b.deprecated, b.parent is not None, not b.has_own_encoding))
    content = {"signs": _sign_rows(blocks), "readings": _readings(blocks)}
    text = json.dumps(content, ensure_ascii=False, indent=0, separators=(",", ":"))
    index.write_text(text + "\n", encoding="utf-8", newline="\n")


def _read_blocks(text: str) -> list[_Block]:
    blocks: list[_Block] = []
    sign = block = None
    for tag, argument in re.findall(r"^@(\S+)[ \t]*(.*?)\s*$", text, re.MULTILINE):
        argument = argument.rstrip("?")
        if tag in ("sign", "sign-", "pcun"):
            sign = block = _Block(argument, deprecated=tag == "sign-")
            blocks.append(block)
        elif tag in ("form", "form-", "form+"):
            block = _Block(argument, deprecated=tag == "form-", parent=sign)
            blocks.append(block)
        elif tag == "@":
            block = sign
        elif tag == "end":
            block = None
        elif block:
            _read_field(block, tag, argument)
    return blocks


def _read_field(block: _Block, tag: str, argument: str) -> None:
    # Unencoded parts of a sign appear as X, O or private-use characters, which no common font shows.
    if tag == "ucun" and GLYPHS.fullmatch(glyphs := canonical(argument)):
        block.glyphs, block.has_own_encoding = glyphs, glyphs == argument
    elif tag in ("aka", "pname"):
        block.aliases.append(argument)
    elif tag == "list" and not argument.startswith("U+"):
        block.numbers.append(list_number(argument))
    elif tag in ("v", "v-"):
        value = argument.split()[-1].lower()  # a language code may come first
        (block.values if tag == "v" else block.old_values).append(value)


def _share_glyphs(blocks: list[_Block]) -> None:
    """The list encodes each name once; a form with no encoding at all is written as its sign."""
    by_name = {block.name: block.glyphs for block in blocks if block.glyphs}
    for block in blocks:
        inherited = block.parent.glyphs if block.parent else ""
        block.glyphs = block.glyphs or by_name.get(block.name, inherited)


def _sign_rows(blocks: list[_Block]) -> list[str]:
    signs: dict[str, _Block] = {}
    for block in blocks:
        if block.parent and block.parent.glyphs == block.glyphs and not block.values + block.numbers:
            continue
        sign = signs.setdefault(block.name, _Block(block.name, False, glyphs=block.glyphs))
        sign.values += block.values
        sign.numbers += [number for number in block.numbers if number not in _NUMBERS]
        if block.parent and block.parent.glyphs != block.glyphs:
            sign.values += block.parent.values  # a form inherits its sign's values
    for number, name in _NUMBERS.items():
        if name in signs:
            signs[name].numbers.append(number)
    for value, glyphs in _CORPUS_GLYPHS.items():
        for sign in [sign for sign in signs.values() if sign.glyphs == glyphs][:1]:
            sign.values.append(value)
    return [
        "\t".join([s.name, s.glyphs, *(" ".join(dict.fromkeys(x)) for x in (s.values, s.numbers))])
        for s in signs.values()
    ]


def _readings(blocks: list[_Block]) -> dict[str, str]:
    """Lower-case values and names with their glyphs; empty for a sign with no encoding."""
    claims = [(value, b.glyphs) for b in blocks for value in b.values]
    claims += [(name.lower(), b.glyphs) for b in blocks for name in (b.name, *b.aliases)]
    claims += [(value, b.glyphs) for b in blocks for value in b.old_values]
    readings = dict(_CORPUS_GLYPHS)
    for reading, glyphs in claims:
        # An x-value says nothing without its sign's name, and `x`, `n` and `o` are not signs.
        if not (readings.get(reading) or reading.endswith("ₓ") or reading in ("x", "n", "o")):
            readings[reading] = glyphs
    return readings
