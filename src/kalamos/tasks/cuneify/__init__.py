"""Transliteration to glyphs, by the sign list."""
