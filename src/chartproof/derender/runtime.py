"""Starting ONNX Runtime, on a GPU where there is one."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from chartproof.errors import ChartproofError, ModelError

_CUDA, _CPU = "CUDAExecutionProvider", "CPUExecutionProvider"


def best_device() -> str:
    """A build with CUDA lists it even without a GPU or its libraries, so a graph of one node tries it."""
    if _CUDA not in library().get_available_providers():
        return "cpu"
    import numpy as np
    from onnx import TensorProto, helper

    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [1]) for name in "xy")
    graph = helper.make_graph([helper.make_node("Abs", ["x"], ["y"])], "probe", [x], [y])
    probe = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    try:
        trial = session(probe.SerializeToString(), "cuda")
        trial.run(None, {"x": np.zeros(1, np.float32)})  # a GPU that the build has no kernels for fails here
    except Exception as error:  # its errors share no base but this
        logging.getLogger(__name__).warning("The GPU cannot be used, so the processor is (%s).", error)
        return "cpu"
    return "cuda" if _CUDA in trial.get_providers() else "cpu"  # without its libraries, CUDA is left out


def session(graph: Path | bytes, device: str) -> Any:
    onnxruntime = library()
    options = onnxruntime.SessionOptions()
    # Threads that spin while they wait slow everything down once the cores are shared.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    providers = [_CUDA, _CPU] if device == "cuda" else [_CPU]
    # Its own fallback prints among our results, and would leave the caller binding tensors to a lost GPU.
    return onnxruntime.InferenceSession(graph, options, providers=providers, enable_fallback=False)


@contextmanager
def failures_of(model: str) -> Iterator[None]:
    """Make a ModelError of whatever a model raises as it loads or runs, such as a lack of memory."""
    try:
        yield
    except ChartproofError:
        raise
    except Exception as error:
        *_, cause = str(error).strip().splitlines() or [type(error).__name__]  # RapidOCR gives a traceback
        raise ModelError(
            f"{model} could not run ({cause}). Check that memory is free, and that the install is whole."
        ) from error


def library() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # official builds report to Microsoft by default
    import onnxruntime  # type: ignore[import-untyped]

    return onnxruntime
