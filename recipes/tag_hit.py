"""Train the shipped Hittite starter: python recipes/tag_hit.py [DATA] [-o FOLDER]"""

import sys
import tempfile
from pathlib import Path

from shipping import card, command_line, record_scores

import kalamos
from kalamos.models import Credit

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
from hittite_tablets import leave_one_out, overall

parser = command_line("tag-hit")
parser.add_argument(
    "--work", type=Path, help="the folder of benchmarks/hittite_tablets.py, to reuse its models"
)
arguments = parser.parse_args()
tablets = list(kalamos.read(arguments.data / "hittite/tlhdig"))
words = sum(word.is_given("tag") for t in tablets for sentence in t.sentences for word in sentence.words)
description = (
    f"A Hittite starter that ranks an analyser's candidates, from only {words} words. "
    "For the full model: kalamos train tag TLHbasisONLINE25_1_ZENODO_Beta_03.zip -o hittite"
)
credit = Credit(
    f"{len(tablets)} tablets of TLHdig",
    "CC BY 4.0; two working copies state none",
    "Müller, Prechel, Rieken, Schwemer; Hethitologie-Portal Mainz",
)
about = card("tag-hit", description, [credit], scheme="tlhdig")
model = kalamos.train("tag", tablets, arguments.output, device=arguments.device, card=about)
with tempfile.TemporaryDirectory() as folder:
    results = leave_one_out(tablets, arguments.work or Path(folder))
record_scores(model, {"choice, leave one tablet out": overall(results.values(), "neural")})
