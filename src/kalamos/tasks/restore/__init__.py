"""Proposing signs for the breaks in a cuneiform text."""
