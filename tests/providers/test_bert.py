import json

import numpy as np
import pytest

from clawvault.providers.bert import Bert

TENSORS = {
    "word_embeddings.weight": [[0, 0], [3, 1]],
    "token_type_embeddings.weight": [[0, 0]],
    "position_embeddings.weight": [[0, 0]],
    "LayerNorm.weight": [2, 2],
    "LayerNorm.bias": [0.5, 0.5],
}


def save_model_without_layers(folder, kind, dtype):
    config = {"model_type": "bert", "hidden_act": "gelu", "num_hidden_layers": 0, "num_attention_heads": 1}
    (folder / "config.json").write_text(json.dumps({**config, "layer_norm_eps": 0}))
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, values in TENSORS.items():
        tensor = np.array(values, dtype)
        place = [len(data), len(data) + tensor.nbytes]
        header[f"embeddings.{name}"] = {"dtype": kind, "shape": tensor.shape, "data_offsets": place}
        data += tensor.tobytes()
    text = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(len(text).to_bytes(8, "little") + text + data)


@pytest.mark.parametrize(("kind", "dtype"), [("F32", "<f4"), ("F16", "<f2")])
def test_weights_of_either_width_give_the_same_vectors(tmp_path, kind, dtype):
    save_model_without_layers(tmp_path, kind, dtype)
    vectors = Bert(tmp_path).encode([1], [0])
    assert (vectors.tolist(), vectors.dtype) == ([[2.5, -1.5]], np.float32)


def test_other_weights_are_refused(tmp_path):
    save_model_without_layers(tmp_path, "I8", "i1")
    with pytest.raises(ValueError, match="floats"):
        Bert(tmp_path)
