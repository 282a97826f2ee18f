"""Enclitics and suffixes stand in a fixed order. Their slots are learnt from the chains in the data."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import pairwise

EMPTY = ""  # the value of a slot that nothing fills


def _numbered(chain: Sequence[str]) -> Iterator[str]:
    """The second genitive of a chain has its own place."""
    return (member * (1 + chain[:position].count(member)) for position, member in enumerate(chain))


def learn_places(chains: Counter[tuple[str, ...]]) -> dict[str, int]:
    """The first slot that each enclitic may fill, from 1. Where two orders conflict, the commoner wins."""
    neighbours: Counter[tuple[str, str]] = Counter()
    for chain, count in chains.items():
        neighbours.update(dict.fromkeys(pairwise(_numbered(chain)), count))
    before: defaultdict[str, set[str]] = defaultdict(set)  # all that must come earlier
    for (first, second), _ in neighbours.most_common():
        if second not in before[first]:
            for member, earlier in [(second, before[second]), *before.items()]:
                if member == second or second in earlier:
                    earlier |= {first} | before[first]
    places: dict[str, int] = {}
    for member in TopologicalSorter(before).static_order():
        places[member] = 1 + max(map(places.__getitem__, before[member]), default=0)
    return dict(sorted(places.items()))


def fill_slots(parts: Sequence[str], places: Mapping[str, int]) -> list[str]:
    """A tag's host, then its enclitics, each in its slot. Joined, the slots are the tag again."""
    host, *chain = parts
    slots = [host]
    for member, numbered in zip(chain, _numbered(chain), strict=True):
        slots += [*[EMPTY] * (places.get(numbered, 0) - len(slots)), member]
    return slots
