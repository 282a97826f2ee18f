"""Trains spelling models from word pairs or parallel sentences."""

from kalamos.training.normalize.trainer import train

__all__ = ["train"]
