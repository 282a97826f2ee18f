"""Reading cuneiform: a reading and a word boundary for each glyph."""
