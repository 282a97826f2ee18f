"""Lemmas and morphology, by one tagger for every language."""
