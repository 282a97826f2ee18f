"""The only place that runs a network."""

import os
from typing import Any

import onnxruntime
from numpy.typing import NDArray


class Session:
    def __init__(self, network: bytes) -> None:
        settings = onnxruntime.SessionOptions()
        # Worker processes set this variable to 1, so that they do not fight over the cores.
        settings.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "0").split(",")[0] or 0)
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

    def run(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        outputs: list[NDArray[Any]] = self._session.run(None, inputs)
        return outputs
