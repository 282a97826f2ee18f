"""What Python, the command line and the workbench all assume when they ask a corpus."""

FILTERS = ("period", "genre", "place", "project")
TIME_LIMIT = 30.0  # seconds
CONTEXT, WIDEST_CONTEXT = 5, 200  # words on either side of a hit
ROWS = 20  # of parallels, collocates and similar lemmas
WINDOW = 5  # words on either side, for collocates
LEAST = 3  # how often a collocate or a similar lemma must stand
CONFIDENCE = 0.95  # how sure a model must be to suspect an editor
