"""One ONNX network, safe to call from several threads."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from askonce.domain.errors import ModelUnavailable


class Network:
    def __init__(self, file: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Texts are short: a thread for each text uses the cores better than several threads on one.
        options.intra_op_num_threads = 1
        try:
            self._session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class
            raise ModelUnavailable(f"cannot load the model {file}: {error}") from error
        self._inputs = [port.name for port in self._session.get_inputs()]
        self._outputs = [port.name for port in self._session.get_outputs()]

    def __call__(self, inputs: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        outputs = self._session.run(None, {name: inputs[name] for name in self._inputs})
        return dict(zip(self._outputs, outputs, strict=True))
