"""The one list of periods: their names, their order in time, and the words that catalogues use for them."""

import re
from functools import lru_cache
from typing import NamedTuple

_LEEWAY = 30  # years


class Period(NamedTuple):
    name: str
    start: int  # by the middle chronology
    end: int  # as late as catalogues still use the name
    aliases: str = ""  # a pattern, in lower case with spaces for hyphens
    akin: str = (
        ""  # the period whose writing is most like its own, for a model that met too little of this one
    )


# A name that holds another stands before it.
PERIODS = (
    Period("Uruk", -3350, -2900),
    Period("Early Dynastic", -2900, -2300, "ed i"),
    Period("Old Akkadian", -2340, -2100),
    Period("Lagash II", -2200, -2100),
    Period("Ur III", -2100, -2000),
    Period("Early Old Babylonian", -2000, -1800),
    Period("Old Assyrian", -1950, -1700, "^oa$"),
    Period("Old Babylonian", -1900, -1500, "^ob$"),
    Period("Old Hittite", -1650, -1450),
    Period("Middle Hittite", -1500, -1350),
    Period("Middle Babylonian", -1450, -900, "^mb$"),
    Period("Middle Assyrian", -1400, -900, "^ma$", "Neo-Assyrian"),
    Period("Neo-Assyrian", -911, -600, "^na$"),
    Period("Archaic", -800, -480),
    Period("Neo-Babylonian", -626, -484, "^nb$"),
    Period("Achaemenid", -547, -330, "persian"),
    Period("Late Babylonian", -539, 100, "^lb$", "Achaemenid"),
    Period("Classical", -480, -323),
    Period("Hellenistic", -323, -30),
    Period("Seleucid", -312, -63, "hellenistic"),
    Period("Ptolemaic", -305, -30),
    Period("Parthian", -141, 224),
    Period("Roman", -30, 400),
    Period("Byzantine", 284, 1453),
)


@lru_cache(maxsize=1024)
def periods_in(words: str) -> tuple[Period, ...]:
    """Those that a catalogue's or a user's words may mean, earliest first."""
    plain = _plain(words)
    return tuple(
        period
        for period in PERIODS
        if _plain(period.name) in plain or (period.aliases and re.search(period.aliases, plain))
    )


def span_of(words: str) -> tuple[int, int] | None:
    """The years in which a text of that period may have been written. Neighbouring periods overlap."""
    if not (periods := periods_in(words)):
        return None
    start, end = periods[0].start, max(period.end for period in periods)
    # Chronologies and catalogues differ, and the more so the earlier it is.
    return start - max(_LEEWAY, -start // 20), end


def _plain(words: str) -> str:
    return re.sub(r"[-_]", " ", words).lower()
