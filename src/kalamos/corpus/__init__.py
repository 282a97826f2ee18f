"""Whole corpora: the corpus file, its corrections, search, statistics and bulk runs."""
