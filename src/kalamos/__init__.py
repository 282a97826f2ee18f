"""Ancient texts from signs to syntax."""
