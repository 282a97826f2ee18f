from kalamos.tasks.base import Task
from kalamos.writing.cuneiform.parse import parse_lines

_PUBLISHED = "kalamos.tasks.transliterate.published"

TASK = Task(
    "transliterate",
    {
        "neural": "kalamos.tasks.transliterate.reader:NeuralReader",
        "frequent": f"{_PUBLISHED}:Frequent",
        "hmm": f"{_PUBLISHED}:Hmm",
        "memm": f"{_PUBLISHED}:Memm",
        "memm-greedy": f"{_PUBLISHED}:GreedyMemm",
        "bilstm": f"{_PUBLISHED}:Bilstm",
    },
    parse_lines,
    "kalamos.tasks.transliterate.scoring:EVALUATION",
)
