"""Options that several commands have, so that each is named and described once."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Inputs = Annotated[
    list[str] | None,
    Argument(metavar="[INPUT]...", help="Files, folders or zips; with none or `-`, standard input."),
]
Text = Annotated[str | None, Option("--text", help="Use this text as the input.")]
From = Annotated[str | None, Option("--from", metavar="FORMAT", help="The input's format, if not evident.")]
To = Annotated[str | None, Option("--to", metavar="FORMAT", help="The output's format.")]
Output = Annotated[Path | None, Option("-o", "--output", help="Write here, and not to standard output.")]
Encoding = Annotated[str | None, Option("--encoding", help="For input that is not UTF-8 and has no BOM.")]
Lang = Annotated[str | None, Option("--lang", metavar="CODE", help="The language, as ISO 639-3.")]
ModelName = Annotated[str | None, Option("--model", help="A shipped model's name, or a model's folder.")]
EngineName = Annotated[str | None, Option("--engine", help="A published method, in place of the default.")]
Top = Annotated[int, Option("--top", min=1, metavar="N", help="Keep N alternatives for each decision.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace values that the input gives.")]
Style = Annotated[str | None, Option("--style", help="Write readings as oracc, cdli or print.")]
IgnoreSpaces = Annotated[bool, Option("--ignore-spaces", help="Spaces between glyphs do not end words.")]
Period = Annotated[str | None, Option("--period", help="A hint, such as 'Old Babylonian'.")]
Genre = Annotated[str | None, Option("--genre", help="A hint, such as 'letter'.")]
FreeReadings = Annotated[
    bool, Option("--free-readings", help="Let the bilstm engine give a sign any reading.")
]
LongestBreak = Annotated[
    int, Option("--longest-break", min=1, metavar="N", help="The most signs to propose for a `[...]`.")
]
Lexicon = Annotated[Path | None, Option("--lexicon", help="Your own analyses or spellings.")]
Members = Annotated[
    list[str] | None, Option("--member", metavar="ENGINE", help="An engine of the ensemble. Repeatable.")
]
Normalize = Annotated[bool, Option("--normalize", help="Regularise the spelling first; keep the original.")]
Original = Annotated[bool, Option("--original", help="Read the scribe's spelling, not the editor's.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
