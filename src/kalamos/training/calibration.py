"""Finds the temperature at which a network's scores make the dev data likeliest."""

from collections.abc import Callable

import numpy as np
from torch import Tensor

from kalamos.training.layers import summed_cross_entropy

_TRIED = np.arange(0.7, 2.5, 0.05).round(2)


class TemperatureSearch:
    def __init__(self) -> None:
        self._losses = np.zeros(len(_TRIED))

    def add(self, scores: Tensor, right: Tensor) -> None:
        self.add_loss(scores, lambda scaled: summed_cross_entropy(scaled, right))

    def add_loss(self, scores: Tensor, loss: Callable[[Tensor], Tensor]) -> None:
        self._losses += [float(loss(scores / temperature).sum()) for temperature in _TRIED]

    def best(self, default: float = 1.0) -> float:
        return float(_TRIED[self._losses.argmin()]) if self._losses.any() else default
