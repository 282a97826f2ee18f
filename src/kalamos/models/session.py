"""The only place that runs a network."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import onnxruntime
from numpy.typing import NDArray

Outputs = list[NDArray[Any]]

_RUNS_AT_ONCE, _RUNS_AHEAD = min(3, os.cpu_count() or 1), 16


def _threads() -> int:
    """Worker processes set this variable to 1, so that they do not fight over the cores. 0 is no limit."""
    return int(os.environ.get("OMP_NUM_THREADS", "0").split(",")[0] or 0)


class Session:
    def __init__(self, network: bytes, shares_runs: bool = True) -> None:
        """With `shares_runs`, all cores work on each run, which pays only for large ones."""
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = _threads() if shares_runs else 1
        # Spinning threads would take the time that the Python around the network needs.
        settings.add_session_config_entry("session.force_spinning_stop", "1")
        # Else an int8 table is unpacked anew in each run, where it could be once.
        settings.add_session_config_entry("session.disable_quant_qdq", "1")
        settings.enable_mem_pattern = False  # no two batches have the same shape
        settings.log_severity_level = 3
        # On a CPU, this fused operator takes four times as long as its two parts.
        self._session = onnxruntime.InferenceSession(
            network, settings, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )

    def run(self, **inputs: NDArray[Any]) -> Outputs:
        outputs: Outputs = self._session.run(None, inputs)
        return outputs

    def run_each(self, batches: Iterable[Mapping[str, NDArray[Any]]]) -> Iterator[Outputs]:
        """In order. Other cores work on the next batches while the caller's Python uses a result."""
        waiting: deque[Future[Outputs]] = deque()
        with ThreadPoolExecutor(_threads() or _RUNS_AT_ONCE) as pool:
            for inputs in batches:
                waiting.append(pool.submit(self.run, **inputs))
                if len(waiting) > _RUNS_AHEAD:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
