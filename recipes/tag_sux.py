"""Train the shipped Sumerian tagger: python recipes/tag_sux.py [DATA] [-o FOLDER]"""

from tagging_data import command_line, record_scores

import kalamos
from kalamos.models import Credit

arguments = command_line("tag-sux").parse_args()
sumerian = arguments.data / "sumerian"
card = {
    "name": "tag-sux",
    "description": "Sumerian lemmas, glosses and morphology, from Ur III accounts",
    "scheme": "mtaac",
    "licence": "CC BY-SA 4.0",
    "data": [Credit("MTAAC gold corpus", "CC0", "MTAAC; Chiarcos et al. 2018")],
}
model = kalamos.train("tag", sumerian / "train.zip", arguments.output, sumerian / "dev.zip", card=card)
[scores] = kalamos.evaluate("tag", sumerian / "test.zip", [model.folder])
record_scores(model, {name: scores[name] for name in ("lemma", "tag")})
