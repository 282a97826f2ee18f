"""The keys that kalamos gives meaning in CoNLL-U, for its reader and its writer."""

MODEL = "Machine"
MARKS = {
    "lemma": "MachineLemma",
    "pos": "MachineUPOS",
    "tag": "MachineXPOS",
    "features": "MachineFeats",
    "gloss": "MachineGloss",
    "head": "MachineHead",
    "relation": "MachineDeprel",
    "form": "MachineForm",
}
TOKEN_MODEL = "MachineToken"
TOKEN_MARKS = {"normal": "MachineNormal", "text": "MachineText"}
SCHEME = "relation_scheme"
META_PREFIX = "meta::"
# Keys of `extra` for what has no key of its own in the file.
DEPS, EMPTY_NODES, COMMENTS = "conllu:deps", "conllu:empty_nodes", "conllu:comments"
# What each letter after a backslash stands for in MISC.
ESCAPES = {"p": "|", "s": " ", "t": "\t", "n": "\n", "r": "\r", "\\": "\\"}
