"""The embedder: a vector for a text, and one for each of its words."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from clawvault.providers import telemetry
from clawvault.providers.bert import Bert, Floats
from clawvault.providers.models import Model, embedding_model

if TYPE_CHECKING:
    from tokenizers import Encoding

# Longer text would be cut by the tokenizer anyway, after it had read all of it.
_MOST_CHARS = 4000
_MOST_THREADS = 8


@dataclass(frozen=True, slots=True)
class Encoded:
    """A text as the model read it: a vector for each token, and the characters that the token stands for."""

    tokens: Floats
    offsets: list[tuple[int, int]]

    @property
    def vector(self) -> Floats:
        return unit(self.tokens.sum(axis=0))

    def pooled(self, spans: Sequence[tuple[int, int]]) -> Floats:
        """A unit vector for each span of characters, or zeros for one that the model did not reach."""
        wanted, offsets = np.array(spans).reshape(-1, 2), np.array(self.offsets)
        overlaps = (offsets[:, 0] < wanted[:, 1:]) & (offsets[:, 1] > wanted[:, :1])
        # By running sums. A matrix product would wake BLAS's threads, which then spin on the cores the model needs.
        sums = np.zeros((len(self.tokens) + 1, self.tokens.shape[1]), np.float32)
        np.cumsum(self.tokens, axis=0, out=sums[1:])
        first = overlaps.argmax(axis=1)
        return unit(sums[first + overlaps.sum(axis=1)] - sums[first])


class Embedder:
    """Texts go through the model one by one: in a batch, a quantized model's vectors depend on the others."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._is_onnx = model.weights.endswith(".onnx")
        with model.loading():
            self._tokenizer = model.tokenizer()
            self._run = _onnx_runner(model.folder / model.weights) if self._is_onnx else _bert_runner(model)

    def encode(self, text: str) -> Encoded:
        encoding = self._tokenize(text)
        return Encoded(self._run(encoding), encoding.offsets)

    def start_encoding(self, texts: Sequence[str]) -> list[Future[Encoded]]:
        """Encode on other cores, while the caller gets on with its own work."""
        return [_threads(os.getpid()).submit(self.encode, text) for text in texts]

    def embed(self, texts: Sequence[str]) -> Floats:
        """One unit vector a text, as the rows of an array."""
        return np.array([self.encode(text).vector for text in texts], dtype=np.float32)

    def encode_many(self, texts: Sequence[str]) -> Iterator[Encoded]:
        """The same as `encode` for each text, on several cores."""
        if not self._is_onnx:
            yield from map(self.encode, texts)
            return
        model = self._fastembed

        def encode(text: str) -> Encoded:
            encoding = self._tokenize(text)
            tokens = model.onnx_embed([_readable(text)]).model_output[0]
            return Encoded(tokens, encoding.offsets)

        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            yield from pool.map(encode, texts)

    def _tokenize(self, text: str) -> "Encoding":
        return self._tokenizer.encode(_readable(text))

    @cached_property
    def _fastembed(self) -> Any:
        telemetry.turn_off()
        # Loaded only for bulk work: importing it takes longer than a whole `context` may.
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType

        name = f"clawvault/{id(self)}"
        with self._model.loading():
            TextEmbedding.add_custom_model(
                name,
                pooling=PoolingType.MEAN,
                normalization=True,
                sources=ModelSource(hf=self._model.source),
                dim=len(self.encode("").vector),
                model_file=self._model.weights,
            )
            folder = str(self._model.folder)
            model: Any = TextEmbedding(name, folder, threads=1, cuda=False, specific_model_path=folder).model
        # Sharing the tokenizer and the session makes both routes agree, and halves the memory.
        model.tokenizer = self._tokenizer
        self._run = _session_runner(model.model)
        return model


def load(name: str, *, download: bool = False) -> Embedder | None:
    """The embedder that a setting names, kept for the life of the process. None if it is not on disk."""
    model = embedding_model(name)
    if model and download:
        model.download()
    return _loaded(model, model.folder) if model and model.is_present else None


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


@cache
def _loaded(model: Model, folder: Path) -> Embedder:
    return Embedder(model)


@cache
def _threads(_process: int) -> ThreadPoolExecutor:
    """One pool for each process, since a fork leaves the threads behind."""
    return ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))


def _readable(text: str) -> str:
    # A lone surrogate, as undecodable arguments hold, would be refused.
    return text[:_MOST_CHARS].encode(errors="replace").decode()


def _bert_runner(model: Model) -> Callable[["Encoding"], Floats]:
    bert = Bert(model.folder)
    return lambda encoding: bert.encode(encoding.ids, encoding.type_ids)


def _onnx_runner(file: Path) -> Callable[["Encoding"], Floats]:
    telemetry.turn_off()
    import onnxruntime

    # For a program that loaded it before us, and for Windows' own tracing, which ignores the variable.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return _session_runner(onnxruntime.InferenceSession(str(file), options, ["CPUExecutionProvider"]))


def _session_runner(session: Any) -> Callable[["Encoding"], Floats]:
    names = [expected.name for expected in session.get_inputs()]

    def run(encoding: "Encoding") -> Floats:
        ids = np.array([encoding.ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens: Floats = session.run(None, {name: inputs[name] for name in names})[0][0]
        return tokens

    return run
