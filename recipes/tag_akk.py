"""Train the shipped Akkadian tagger: python recipes/tag_akk.py [DATA] [-o FOLDER]"""

from cuneiform_data import CREDITS
from tagging_data import command_line, record_scores

import kalamos

arguments = command_line("tag-akk").parse_args()
oracc = arguments.data / "akkadian/oracc"
card = {
    "name": "tag-akk",
    "description": "Akkadian lemmas, parts of speech and English glosses, mostly of the first millennium",
    "scheme": "oracc",
    "licence": "CC BY-SA 4.0",
    "data": CREDITS[:1],
}
model = kalamos.train("tag", oracc / "train", arguments.output, oracc / "dev", lang="akk", card=card)
[scores] = kalamos.evaluate("tag", oracc / "test", [model.folder])
record_scores(model, {name: scores[name] for name in ("lemma", "pos")})
