from kalamos.tasks.base import Task
from kalamos.tasks.transliterate.task import needs_reading
from kalamos.writing.cuneiform.parse import parse_lines

TASK = Task(
    "restore",
    {"neural": "kalamos.tasks.restore.restorer:Restorer"},
    parse_lines,
    "kalamos.tasks.restore.scoring:EVALUATION",
    needs=needs_reading,
)
