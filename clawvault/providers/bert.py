"""Runs a small BERT from its safetensors file with numpy, for models published without an ONNX export."""

import json
import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_FLOAT_KINDS = {"F32": "<f4", "F16": "<f2"}


class Bert:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
            raise ValueError("it is not a BERT model")
        self._layers: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        self._weights = _map_weights(folder / "model.safetensors")

    def encode(self, ids: list[int], type_ids: list[int]) -> Floats:
        """One vector for each token of one text."""
        states = self._norm(
            "embeddings.LayerNorm",
            self._weights["embeddings.word_embeddings.weight"][ids]
            + self._weights["embeddings.token_type_embeddings.weight"][type_ids]
            + self._weights["embeddings.position_embeddings.weight"][: len(ids)],
        )
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            attended = self._dense(f"{layer}.attention.output.dense", self._attend(layer, states))
            states = self._norm(f"{layer}.attention.output.LayerNorm", states + attended)
            widened = _gelu(self._dense(f"{layer}.intermediate.dense", states))
            narrowed = self._dense(f"{layer}.output.dense", widened)
            states = self._norm(f"{layer}.output.LayerNorm", states + narrowed)
        return states

    def classify(self, ids: list[int], type_ids: list[int]) -> float:
        """The logit of a model with a one-label classification head."""
        pooled = np.tanh(self._dense("pooler.dense", self.encode(ids, type_ids)[0]))
        return float(self._dense("classifier", pooled)[0])

    def _attend(self, layer: str, states: Floats) -> Floats:
        query, key, value = (
            self._dense(f"{layer}.attention.self.{part}", states)
            .reshape(len(states), self._heads, -1)
            .transpose(1, 0, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.transpose(0, 2, 1) / math.sqrt(query.shape[-1])
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed: Floats = (shares @ value) / shares.sum(axis=-1, keepdims=True)
        return mixed.transpose(1, 0, 2).reshape(states.shape)

    def _dense(self, name: str, states: Floats) -> Floats:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, name: str, states: Floats) -> Floats:
        centred = states - states.mean(axis=-1, keepdims=True)
        scaled: Floats = centred / np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + self._epsilon)
        return scaled * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def _gelu(x: Floats) -> Floats:
    # The usual tanh approximation, since numpy has no error function.
    result: Floats = 0.5 * x * (1 + np.tanh(x * (0.7978845608 + 0.0356774081 * x * x)))
    return result


def _map_weights(file: Path) -> dict[str, Floats]:
    """Map rather than read the tensors: most of a multilingual model is words that a vault never uses."""
    data = np.asarray(np.memmap(file, mode="r"))
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    weights = {}
    for name, tensor in json.loads(data[8:start].tobytes()).items():
        if kind := _FLOAT_KINDS.get(tensor.get("dtype")):
            first, last = tensor["data_offsets"]
            values = data[start + first : start + last].view(kind).reshape(tensor["shape"])
            weights[name.removeprefix("bert.")] = np.require(values, np.float32, requirements="A")
    if "embeddings.word_embeddings.weight" not in weights:
        raise ValueError("its weights are not 32-bit or 16-bit IEEE floats")
    return weights
