"""The one tagger, which also parses: its data, network and training."""
