"""A linear layer in 8-bit arithmetic, over twice as fast as in floats."""

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from untranslate.networks.weights import Weights, quantise, restore


class Linear:
    """Each row of the input gets a scale of its own, so a sentence's result does not depend on its batch.

    It starts no thread, and so survives a fork.
    """

    def __init__(
        self, levels: np.ndarray, scale: np.ndarray, bias: np.ndarray | None = None, *, gelu: bool = False
    ) -> None:
        """`levels` is (outputs, inputs), and `scale` and `bias` are (outputs,)."""
        constants = {
            "levels": levels.T,
            "scale": scale,
            "bias": bias,
            "one": np.float32(1),
            "tiny": np.float32(1e-20),
            "top": np.float32(127),
            "zero_point": np.uint8(128),
        }
        node = helper.make_node
        nodes = [
            node("Abs", ["input"], ["size"]),
            node("ReduceMax", ["size"], ["largest"], axes=[1]),
            node("Max", ["largest", "tiny"], ["range"]),
            node("Div", ["top", "range"], ["stretch"]),
            node("Div", ["range", "top"], ["shrink"]),
            node("Mul", ["input", "stretch"], ["stretched"]),
            node("QuantizeLinear", ["stretched", "one", "zero_point"], ["bytes"]),
            node(
                "MatMulIntegerToFloat",
                ["bytes", "levels", "one", "scale", "zero_point"],
                ["product"],
                domain="com.microsoft",
            ),
            node("Mul", ["product", "shrink"], ["scaled"]),
        ]
        if bias is not None:
            nodes.append(node("Add", ["scaled", "bias"], ["biased"]))
        if gelu:
            nodes.append(node("Gelu", nodes[-1].output, ["activated"], domain="com.microsoft"))
        graph = helper.make_graph(
            nodes,
            "linear",
            [helper.make_tensor_value_info("input", TensorProto.FLOAT, [None, levels.shape[1]])],
            [helper.make_tensor_value_info(nodes[-1].output[0], TensorProto.FLOAT, [None, len(levels)])],
            [numpy_helper.from_array(np.asarray(v), k) for k, v in constants.items() if v is not None],
        )
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # Each layer would keep its own.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )
        # A second copy of the weights, which the session keeps only to rebuild itself.
        self._session._model_bytes = None

    @classmethod
    def load(cls, weights: Weights, *names: str, gelu: bool = False) -> "Linear":
        """The named layers as one, with their outputs side by side."""
        merged = quantise("all", np.concatenate([restore(weights, f"{name}.weight") for name in names]))
        bias = np.concatenate([weights[f"{name}.bias"] for name in names])
        return cls(merged["all"], merged["all.scale"], bias, gelu=gelu)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        """(rows, inputs) to (rows, outputs)."""
        return self._session.run(None, {"input": rows})[0]
