"""Training of the sign network, which reads glyphs, divides words and restores breaks."""
