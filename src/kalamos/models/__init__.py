"""The model folder, and the runtime for its networks."""

from kalamos.models.catalogue import (
    check_serves,
    open_model,
    serves,
    shipped_languages,
    shipped_model,
    shipped_models,
)
from kalamos.models.folder import Model, check_destination, pack_arrays, save_model
from kalamos.models.manifest import UNDETERMINED, Credit, Manifest

__all__ = [
    "UNDETERMINED",
    "Credit",
    "Manifest",
    "Model",
    "check_destination",
    "check_serves",
    "open_model",
    "pack_arrays",
    "save_model",
    "serves",
    "shipped_languages",
    "shipped_model",
    "shipped_models",
]
