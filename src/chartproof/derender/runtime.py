"""Starting ONNX Runtime, on a GPU where there is one."""

import os
from pathlib import Path
from typing import Any

_CUDA, _CPU = "CUDAExecutionProvider", "CPUExecutionProvider"


def best_device() -> str:
    """A build with CUDA lists it even without a GPU or its libraries, so a graph of one node tries it."""
    if _CUDA not in library().get_available_providers():
        return "cpu"
    from onnx import TensorProto, helper

    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [1]) for name in "xy")
    graph = helper.make_graph([helper.make_node("Abs", ["x"], ["y"])], "probe", [x], [y])
    probe = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    # ONNX Runtime itself falls back to the processor, and says why.
    return "cuda" if _CUDA in session(probe.SerializeToString(), "cuda").get_providers() else "cpu"


def session(graph: Path | bytes, device: str) -> Any:
    onnxruntime = library()
    options = onnxruntime.SessionOptions()
    # Threads that spin while they wait slow everything down once the cores are shared.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(
        graph, options, providers=[_CUDA, _CPU] if device == "cuda" else [_CPU]
    )


def library() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # official builds report to Microsoft by default
    import onnxruntime  # type: ignore[import-untyped]

    return onnxruntime
