"""Train the shipped Akkadian tagger: python recipes/tag_akk.py [DATA] [-o FOLDER]"""

from cuneiform_data import CREDITS
from shipping import card, command_line, record_test

import kalamos

arguments = command_line("tag-akk").parse_args()
oracc = arguments.data / "akkadian/oracc"
description = "Akkadian lemmas, parts of speech and English glosses, mostly of the first millennium"
about = card("tag-akk", description, CREDITS[:1], scheme="oracc")
choices = {"settings": {"epochs": 20, "dropout": 0.25}, "device": arguments.device, "card": about}
model = kalamos.train("tag", oracc / "train", arguments.output, oracc / "dev", lang="akk", **choices)
record_test(model, oracc / "test", ("lemma", "pos"))
