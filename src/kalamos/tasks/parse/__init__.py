"""Dependency trees, from the tagger's network with its parser head."""
