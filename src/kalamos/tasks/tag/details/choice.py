"""Chooses among each word's options: log-linear, over their traits and hashed features of the context."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kalamos.hashing import SCRAMBLE, mix
from kalamos.languages.tagging.offers import OWN_TRAITS, Offer
from kalamos.tasks.arrays import Array, ranges, starts_of

STEP = 1 / 32  # weights are stored as small multiples of this


class Options(NamedTuple):
    """Of some words, word after word."""

    sizes: Array
    places: Array  # of each among the distinct options
    priors: Array
    numbers: Array  # [option, feature]: the weights whose sum is its score


def options_of(offers: Sequence[Offer], context: Array, weights: Array) -> tuple[Options, list[Offer]]:
    """`context` has a row of hashes for each word. Also gives the distinct offers."""
    distinct = list({id(offer): offer for offer in offers}.values())
    numbered = {id(offer): number for number, offer in enumerate(distinct)}
    which = np.fromiter(map(numbered.__getitem__, map(id, offers)), int, len(offers))
    lengths = np.array([len(offer.values) for offer in distinct])
    priors = np.frombuffer(b"".join([offer.priors for offer in distinct]), np.float32)
    traits = np.frombuffer(b"".join([offer.traits for offer in distinct]), np.uint32).astype(np.uint64)
    traits = traits.reshape(len(priors), -1)
    traits = _halved(mix(traits, np.arange(1, traits.shape[1] + 1, dtype=np.uint64))) | np.uint32(1)
    sizes = lengths[which]
    places = ranges(starts_of(lengths)[which], sizes)
    # With a row for each feature, NumPy's inner loops are long.
    own, around = traits.T.take(places, 1), np.repeat(_halved(context).T, sizes, 1)
    crossed = own[:-OWN_TRAITS, None] * around
    numbers = np.vstack([crossed.reshape(-1, len(places)), own[-OWN_TRAITS:]])
    numbers >>= np.uint32(33 - (len(weights) - 1).bit_length())
    return Options(sizes, places, priors[places], numbers.T), distinct


def _halved(hashes: Array) -> Array:
    halved: Array = (hashes * SCRAMBLE >> np.uint64(32)).astype(np.uint32)
    return halved


def scores_of(options: Options, weights: Array) -> Array:
    """The last weight is that of the priors."""
    scores: Array = weights.take(options.numbers.T).sum(0, np.float32) + weights[-1] * options.priors
    return scores


def shares_of(scores: Array, sizes: Array) -> Array:
    starts = starts_of(sizes)
    odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
    shares: Array = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
    return shares
