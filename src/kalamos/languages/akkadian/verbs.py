"""The analyses of a normalised verb: its ending is taken off, and the rest is set against its root."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from kalamos.languages.akkadian.sounds import VOWELS, letter_table, short, undoubled
from kalamos.languages.akkadian.suffixes import OBJECTS, Reading, person

_CONSONANTS = letter_table("bdṭgqzṣḫ", "pttkkssh", "ʾ")  # dialects and scribes confuse them
_WEAK = "_"
_PARTS = {
    # The radicals are groups 1 to 3, which a weak one leaves unset. Capitals are doubled consonants.
    "1": r"(?(1)\1|[wy]?)",
    "2": r"(?(2)\2|)",
    "D": r"(?(2)(?:\2|[mn])\2|yy)",
    "N": r"(?(1)(?:\1|[mn])\1|nn)",
    "J": r"(?(1)(?:\1|(?=\2\2)\2|[šl](?=\2))|)",  # the first radical before the second: n becomes its like
    "T": r"(?(1)(?:\1t|(?=[ts])\1\1|(?(sh)(?:ss|lt)|(?(nasal)[nt]t|(?!))))|tt?)",  # with the infix t
    "V": f"[{VOWELS}]",
    "3": f"(?(3)(?P<vowel>[{VOWELS}]?)\\3|(?P<last>[{VOWELS}]?))",
    "H": f"(?(2)(?!)|(?P<vowel>[{VOWELS}]{{1,2}})(?(3)\\3|))",  # the vowel and the end of a hollow root
    "G": f"(?(2)(?!)|(?P<vowel>[{VOWELS}])(?(3)\\3\\3|(?!)))",  # the same before an ending
}
_ROOT = "(?:([^_])|_)" * 3 + ":(?P<sh>(?<=š..:))?(?P<nasal>(?<=[mn]..:))?"
# By the kind of prefix: pattern, stem, form, cost, and the last vowels that are usual if not all are.
_PARADIGMS = {
    "i": """J23 G preterite 0; 1VD3 G present 0; TV23 G perfect 0; TV23 Gt preterite 3;
        TVnVD3 Gtn present 0; TVD3 Gtn preterite 1; TVD3 Gt present 2; TVtVD3 Gtn perfect 1;
        NV23 N preterite 0.5; NVD3 N present 0.5; ttVJ23 N perfect 1; ttVnVJ23 Ntn present 1;
        (?(1)(?!)|)D3 G present 0.3 aeu; (?(1)(?!)|)D3 G preterite 1 i; 1H G preterite 0 ūīuieē;
        1H G present 0.7 âuaiaêā; 1G G present 0; (?<=ntn:)tt[aāu]nn? G present -0.5;
        (?<=nss:)ss[aāu]ss? G present -0.5; TH G perfect 0; TVnVH Gtn present 0""",
    "u": """1V?D3 D preterite 0 ie; 1V?D3 D present 0.1 a; TVD3 D perfect 0 ie; TVD3 Dt present 1 a;
        TVD3 Dt preterite 2 ie; TVnVD3 Dtn present 0; šVJ23 S preterite 0 ie; šVJ23 S present 0.1 a;
        šV1V?D3 S present 1 a; (?:[šl]t|ss)VJ23 S perfect 0 ie; (?:[šl]t|ss)VJ23 St present 1 a;
        (?:[šl]t|ss)VJ23 St preterite 2 ie; (?:[šl]t|ss)VnVJ?D?2?3 Stn present 0.5;
        (?(1)(?!)|)23 G preterite 0; (?(1)(?!)|)D3 G present 0.6 a; 1H D preterite 0 īēie;
        1H D present 0.1 âaā; 1G D preterite 0 ie; 1G D present 0.1 a; T(?:H) D perfect 0;
        TG D perfect 0; š1H S preterite 0 īēie; š1H S present 0.1 âa; š1G S preterite 0.3""",
    "": """1[aeiu]?23 G imperative 0.3; 1[aeiu]?23 G stative 0.5 iu; 1[aeu]D3 D imperative 0.3 ie;
        1[aeu]D3 D stative 0.5 u; š[uaeūēā]J23 S imperative 0.3 ie; š[uaeūēā]J23 S stative 0.5 u;
        (?:1it|[ae]t)V23 Gt imperative 2; (?:1it|[ae]t)VD3 Gtn imperative 1; n[ae]J23 N imperative 1 ie;
        n[ae]J23 N stative 1 u; 1H G imperative 0.5 ūīua; 1H G stative 0.5 īēā; 1G D imperative 1 ie;
        (?<=n..:)[iu]?23 G imperative 0""",
    "noun": """1[ae]23 G infinitive 0 āē; 1H G infinitive 0 âêiā; 1[āē]23 G participle 0 ie;
        1[aeu]D3 D infinitive 0 u; 1G D infinitive 0 u; š[uaeūēā]J23 S infinitive 0 u;
        n[ae]J23 N infinitive 0.5 u; mu1V?D3 D participle 0; mušVJ23 S participle 0;
        muTVD3 Gtn participle 0.5; muNV23 N participle 0.5""",
}
_FORMS = {
    "preterite": "Mood=Ind|Tense=Past|VerbForm=Fin",
    "present": "Mood=Ind|Tense=Pres|VerbForm=Fin",
    "perfect": "Aspect=Perf|Mood=Ind|Tense=Past|VerbForm=Fin",
    "precative": "Mood=Prec|VerbForm=Fin",
    "prohibitive": "Mood=Proh|Tense=Pres|VerbForm=Fin",
    "imperative": "Mood=Imp|VerbForm=Fin",
    "stative": "VerbForm=Stat",
    "infinitive": "VerbForm=Inf",
    "participle": "VerbForm=Part",
}
_BEFORE_ROOT = re.compile(r"^šu(?=([^aeiuāēīū])(?!\1)[^aeiuāēīū])|^šut?(?=[ēū].[uû])|^w")
_CONJUGATED_LIKE = {"tadānu": "nadānu", "izuzzu": "nazāzu", "uzuzzu": "nazāzu", "nabalkutu": "lakātu"}
_PREFIX = re.compile("(y|t|n|l)?([aeiuāēīū])")
# By a prefix's consonant and vowel, and then by the ending: the subjects, with costs.
_THIRD = {"": {"3ms": 0.0}, "ū": {"3mp": 0.0}, "ā": {"3fp": 0.0, "3mp": 2.0}}
_FIRST = {"": {"1cs": 0.0}}
_EITHER = _THIRD | {"": {"3ms": 0.0, "1cs": 0.3}}
_SUBJECTS = {
    "i": _THIRD,
    "li": _THIRD,
    "a": _FIRST,
    "la": _FIRST,
    "e": _EITHER,
    "le": _EITHER,
    "u": _EITHER,
    "lu": _THIRD | {"": {"1cs": 0.0, "3ms": 0.5}},
    "t": {"": {"2ms": 0.0, "3fs": 1.0}, "ī": {"2fs": 0.0}, "ā": {"2cp": 0.0}},
    "n": {"": {"1cp": 0.0}},
    "y": _THIRD,
    "imperative": {"": {"2ms": 0.0}, "ī": {"2fs": 0.0}, "ā": {"2cp": 0.0}},
    "stative": _THIRD
    | {
        ending: {subject: 0.0}
        for ending, subject in zip(
            ("at", "āku", "āk", "āta", "āka", "āti", "ānu", "āni", "ātunu", "ākunu", "ātina"),
            ("3fs", "1cs", "1cs", "2ms", "2ms", "2fs", "1cp", "1cp", "2mp", "2mp", "2fp"),
            strict=True,
        )
    },
}
_LONGEST_ENDING = 14
_UNUSUAL_VOWEL, _UNMATCHED = 2.0, 7.0


class _Ending(Struct, order=True, gc=False):
    subject: str
    features: str
    cost: float
    spelling: str  # with its long vowels


class _Stem(Struct, gc=False):
    prefix: str  # a key of _SUBJECTS, or "noun"
    stem: str
    form: str
    cost: float
    rule: str


def finite_readings(word: str, lemma: str) -> Iterator[Reading]:
    root, letters = _root(lemma), word.replace("ʾ", "")
    plain, is_matched = short(letters), False
    for cut in range(max(2, len(letters) - _LONGEST_ENDING), len(letters) + 1):
        if endings := _endings().get(plain[cut:]):
            core, written = letters[:cut], letters[cut:]
            stems = _stems(core, root)
            if not stems and written and core[-1] == written[0] and root[2] != _WEAK:
                stems = _stems(core[:-1] + root[2], root)  # iddiššu, iṣbassu
            # A weak root's last vowel merges with that of an ending.
            is_lost = root[2] == _WEAK and written[:1] not in ("", *VOWELS) and core[-1] not in VOWELS
            for reading in () if is_lost else _joined(stems, endings, written, root):
                is_matched = True
                yield reading
    if not is_matched:
        yield from _guessed(letters, plain)


def nominal_stems(host: str, lemma: str) -> list[tuple[str, float]]:
    """Of an infinitive or a participle without its case ending: the features, and their cost."""
    stems = _matches("noun", "noun", host.translate(_CONSONANTS), _root(lemma))
    return [(f"{_FORMS[stem.form]}|VerbStem={stem.stem}", stem.cost) for stem in stems]


def _joined(stems: Sequence[_Stem], endings: Sequence[_Ending], written: str, root: str) -> Iterator[Reading]:
    is_weak = root[2] == _WEAK
    for stem, ending in product(stems, endings):
        for subject, cost in _SUBJECTS[stem.prefix].get(ending.subject, {}).items():
            # Editors mark a plural's vowel as long, and a weak root's as contracted.
            is_long = bool(written) and written[0] in "āēīūâêîû"
            is_odd = written[:1] in VOWELS and is_long != (ending.spelling[:1] in "āīū")
            cost += stem.cost + ending.cost + (0.7 if is_weak else 1.5) * bool(written and is_odd)
            forms = {stem.form: 0.0} | ({"prohibitive": 3.0} if stem.form == "present" else {})
            if stem.prefix.startswith("l"):
                forms = {"precative": 3.0 * (stem.form != "preterite")}
            for form, extra in forms.items():
                features = f"{_FORMS[form]}|VerbStem={stem.stem}|{person(subject)}{ending.features}"
                traits = f"{stem.rule} {form} {is_weak}", f"{written} {ending.spelling} {subject} {is_weak}"
                yield Reading(features, cost + extra, traits)


def _guessed(letters: str, plain: str) -> Iterator[Reading]:
    """For irregular verbs, and for a form whose lemma is wrong: as if the root were the form's own."""
    for cut in range(max(3, len(letters) - _LONGEST_ENDING), len(letters) + 1):
        if endings := _endings().get(plain[cut:]):
            consonants = [letter for letter in undoubled(plain[1:cut]) if letter not in VOWELS]
            own = "".join(consonants[-3:]).translate(_CONSONANTS)
            roots = (own, _WEAK + own[-2:], own[-2:] + _WEAK, own[-2:-1] + _WEAK + own[-1:])
            for root in (root for root in roots if len(root) == 3):
                stems = [replace(s, cost=s.cost + _UNMATCHED + cut / 2) for s in _stems(letters[:cut], root)]
                yield from _joined(stems, endings, letters[cut:], root)


@lru_cache(maxsize=1 << 12)
def _root(lemma: str) -> str:
    """Three radicals, of a lemma in any stem: šapāru, banû, kânu, wabālu, šuklulu, kullu."""
    word = _BEFORE_ROOT.sub("", _CONJUGATED_LIKE.get(lemma, lemma).replace("y", "ʾ"))
    letters = [letter for letter in undoubled(word) if letter not in VOWELS]
    if re.search("(.)[āēu]\\1u$", word) and len(letters) < 3 - (word[0] in VOWELS):
        letters.append(letters[-1])
    letters = [_WEAK] * (word[0] in VOWELS) + letters + [_WEAK] * word.endswith("û")
    if len(letters) == 2:
        letters.insert(1, _WEAK)
    return "".join(letters[-3:]).replace("ʾ", _WEAK).translate(_CONSONANTS).rjust(3, _WEAK)


@lru_cache(maxsize=1 << 13)
def _stems(core: str, root: str) -> Sequence[_Stem]:
    core = core.translate(_CONSONANTS)
    found = [replace(s, prefix=s.form) for s in _matches("", "", core, root)]
    if prefix := _PREFIX.match(core):
        consonant, vowel, body = prefix[1] or "", short(prefix[2]), core[prefix.end() :]
        name = consonant if consonant in ("t", "n", "y") else consonant + vowel
        kinds = {"li": "iu", "lu": "iu"}.get(name) or ("u" if vowel == "u" else "i")
        for kind in kinds:
            # Only Assyrian has lu- for the third person, and only in the stems whose prefix has u.
            own = "a" if (name, kind) == ("lu", "i") else name
            found += _matches(kind, "la" if own == "a" and consonant else own, body, root)
    return tuple(found)


def _matches(kind: str, prefix: str, body: str, root: str) -> list[_Stem]:
    if root[2] not in (_WEAK, body[-1:]):  # every pattern ends in the last radical
        return []
    found, text = [], f"{root}:{body}"
    for pattern, stem, form, cost, usual, rule in _paradigm(kind):
        if match := pattern(text):
            vowel = match[match.lastgroup] if match.lastgroup else ""
            cost += _UNUSUAL_VOWEL * bool(usual and vowel and vowel not in usual)
            found.append(_Stem(prefix, stem, form, cost, f"{rule} {vowel}"))
    return found


@cache
def _paradigm(kind: str) -> Sequence[tuple[Callable[[str], re.Match[str] | None], str, str, float, str, str]]:
    rules = []
    for rule in _PARADIGMS[kind].split(";"):
        pattern, stem, form, cost, *usual = rule.split()
        parts = re.sub(r"\(\?\(1\)|[123DNJTVHG]", lambda part: _spelt_out(part[0]), pattern)
        matcher = re.compile(_ROOT + parts).fullmatch
        rules.append((matcher, stem, form, float(cost), "".join(usual), f"{pattern} {stem} {form}"))
    return rules


def _spelt_out(part: str) -> str:
    return f"(?:{_PARTS[part]})" if part in _PARTS else part


@cache
def _endings() -> dict[str, Sequence[_Ending]]:
    """By their spelling without long vowels: subject, ventive or subjunctive, object, -ni and -ma."""
    found: dict[str, list[_Ending]] = {}
    objects = [("", ""), *OBJECTS]
    for subject, (suffix, features), ni, ma in product(
        _SUBJECTS["stative"].keys() | {"ī"}, objects, ("", "ni"), ("", "ma")
    ):
        if len(subject) > 1 and suffix:
            continue
        after = suffix + ni + ma
        ventive = {"": ("a",), "ī": ("",), "ū": ("ni", "ne"), "ā": ("ni", "ne")}.get(subject, ())
        # The ventive's m is lost, kept, or made like the consonant after it.
        middles = [(v + m, "|Ventive=Yes", 0.3) for v in ventive for m in {"", "m", after[:1]} if v + m]
        if suffix == "ni":  # "me" always follows the ventive
            middles = [(middle, mark, cost) for middle, mark, cost in middles if middle.endswith("n")]
            middles += [(middle, "", cost) for middle, _, cost in middles]  # and may be all that it says
        else:
            middles += [("", "", 0.0), *[("u", "|Subordinative=Yes", 0.8 * (not ni))] * (not subject)]
            middles += [("", "|Subordinative=Yes", 2.5)] * (bool(subject) and not ni)
            middles += [("ū", "|Subordinative=Yes", 0.8)] * (not subject and bool(after))
        for middle, mark, cost in middles:
            marks = mark + "|Subordinative=Yes" * (bool(ni) and "Sub" not in mark) + features
            spelling = subject + middle + after
            ending = _Ending(subject, marks + "|MaParticle=Yes" * bool(ma), cost + 0.8 * bool(ni), spelling)
            found.setdefault(short(spelling), []).append(ending)
    return {spelling: tuple(sorted(endings)) for spelling, endings in found.items()}
