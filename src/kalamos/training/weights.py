"""Loads an exported network's weights back into torch, for fine-tuning.

The exporter renames, transposes and regroups weights. So each is found again by its values at export,
and its place is noted in the ONNX file.
"""

import json
from collections.abc import Iterator

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import numpy_helper
from torch import Tensor, nn

_KEY = "kalamos.weights"
# ONNX orders the gates of a recurrent layer differently.
_GATES = {"LSTM": (0, 3, 1, 2), "GRU": (1, 0, 2)}


def record_weights(network: nn.Module, graph: onnx.ModelProto) -> None:
    stored = _stored(graph)
    places = {}
    for name, shape, parts in _groups(network):
        wanted = torch.cat([part.flatten() for part in parts]).reshape(shape).float().numpy()
        matches = [
            (float(np.abs(view - wanted).mean()), key, transposed)
            for key, array in stored.items()
            for transposed in (False, True)[: 1 + (array.ndim > 1)]
            if (view := array.swapaxes(-1, -2) if transposed else array).shape == wanted.shape
        ]
        if matches and min(matches)[0] <= 0.02 * np.abs(wanted).max():
            places[name] = min(matches)[1:]
    graph.metadata_props.add(key=_KEY, value=json.dumps(places))


def load_weights(network: nn.Module, exported: bytes) -> list[str]:
    """Fill a network of the exported one's shape. Returns the names of weights that the file lacks."""
    graph = onnx.load_from_string(exported)
    stored = _stored(graph)
    places = json.loads(next(entry.value for entry in graph.metadata_props if entry.key == _KEY))
    missing = []
    for name, _, parts in _groups(network):
        if name not in places:
            missing.append(name)
            continue
        key, transposed = places[name]
        values = torch.tensor(stored[key].swapaxes(-1, -2) if transposed else stored[key]).flatten()
        for part, piece in zip(parts, values.split([part.numel() for part in parts]), strict=True):  # type: ignore[no-untyped-call]
            part.copy_(piece.reshape(part.shape))
    return missing


def loaded(network: nn.Module, exported: bytes) -> nn.Module:
    if missing := load_weights(network, exported):
        raise ValueError(f"the exported network lacks {missing}")
    return network


@torch.no_grad()
def inherit(network: nn.Module, base: nn.Module) -> None:
    """Take over the weights of `base`. Its tables come first, and new rows keep their start."""
    ours = dict(network.named_parameters())
    for name, theirs in base.named_parameters():
        ours[name][tuple(map(slice, theirs.shape))] = theirs


def _groups(network: nn.Module) -> Iterator[tuple[str, tuple[int, ...], list[Tensor]]]:
    """Each ONNX tensor's name and shape, and the views of torch's weights that it holds, in order."""
    for path, module in network.named_modules():
        own = {name: weight.data for name, weight in module.named_parameters(recurse=False)}
        if not isinstance(module, nn.RNNBase):
            own |= {
                name: held for name, held in module.named_buffers(recurse=False) if held.is_floating_point()
            }
            yield from ((f"{path}.{name}", tuple(weight.shape), [weight]) for name, weight in own.items())
            continue
        gates = _GATES[module.mode]
        directions = ("", "_reverse")[: 1 + module.bidirectional]
        for layer in range(module.num_layers):
            for kinds in (("weight_ih",), ("weight_hh",), ("bias_ih", "bias_hh"))[: 2 + module.bias]:
                weights = [own[f"{kind}_l{layer}{direction}"] for direction in directions for kind in kinds]
                shape = (len(directions), len(kinds) * len(weights[0]), *weights[0].shape[1:])
                parts = [weight.chunk(len(gates))[gate] for weight in weights for gate in gates]
                yield f"{path}.{kinds[0]}_l{layer}", shape, parts


def _stored(graph: onnx.ModelProto) -> dict[str, NDArray[np.float32]]:
    raw = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.graph.initializer}
    stored = {name: array for name, array in raw.items() if array.dtype == np.float32}
    for name, array in raw.items():
        if name.endswith("_quantized"):
            stem = name.removesuffix("_quantized")
            scale, zero = raw[f"{stem}_scale"], raw[f"{stem}_zero_point"]
            if scale.size > 1:
                scale, zero = (values.reshape(*array.shape[:-2], 1, -1) for values in (scale, zero))
            stored[stem] = (array.astype(np.float32) - zero) * scale
    return stored
