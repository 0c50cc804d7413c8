"""A sentence-embedding model on ONNX Runtime. Only the model's own files are ever downloaded."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from analysis.model.chunks import on_all_cores
from crawlgraph.core.extras import require_extra
from crawlgraph.core.files import digest_of
from crawlgraph.errors import CrawlgraphError, OptionError
from crawlgraph.store.vectors import vector_cache

Vectors = NDArray[np.float32]

_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_TOKENS = 256
_TEXTS_AT_ONCE = 32


@cache
def embedder(model: str) -> "Embedder":
    """Return the model of this name or in this folder, or raise CrawlgraphError with the cause."""
    require_extra(
        "semantic", "Comparing by meaning", "onnxruntime", "tokenizers", "huggingface_hub"
    )
    return Embedder(model, _file(model, _WEIGHTS), _file(model, (_TOKENIZER,)))


def _file(model: str, names: Sequence[str]) -> Path:
    """The first of these files that the model has. One that was downloaded needs no network."""
    if (folder := Path(model).expanduser()).is_dir():
        for path in filter(Path.is_file, map(folder.joinpath, names)):
            return path
        raise OptionError(
            f"The folder {model} has no {names[-1]}, so it is no model in ONNX format."
        )
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        for name in names:
            if isinstance(kept := try_to_load_from_cache(model, name), str):
                return Path(kept)
        for name in names:
            with suppress(errors.RemoteEntryNotFoundError):
                return Path(hf_hub_download(model, name))
    except errors.HFValidationError:
        raise OptionError(f"The model {model} is neither a folder nor a name.") from None
    except Exception as error:  # The hub's own, its HTTP client's, and the system's
        raise CrawlgraphError(
            f"Cannot download the model {model} from Hugging Face ({type(error).__name__}). Check "
            "its name and the network, or give --model a folder that holds it."
        ) from None
    raise OptionError(f"The model {model} has no {names[-1]}. Name one in ONNX format.")


class Embedder:
    """Gives the mean of a text's token vectors, at length one."""

    def __init__(self, name: str, weights: Path, tokenizer: Path):
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self._identity = f"{digest_of(weights)} {digest_of(tokenizer)} {_TOKENS} "
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            settings = Tokenizer.from_file(tokenizer)
            settings.padding, settings.truncation = None, Truncation(_TOKENS)
            self._tokenizer = settings.compile()
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self._width = len(self._vector("a"))
        except Exception as error:  # Neither library has a class for its errors.
            cause = str(error).partition("\n")[0][:200]
            raise OptionError(f"The model {name} does not embed texts: {cause}") from None

    def _vector(self, text: str) -> Vectors:
        """One text at a time, since a quantized model's result depends on the rest of its batch."""
        tokens = self._tokenizer.encode(text)
        inputs: dict[str, Any] = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids,
        }
        given = {
            it.name: np.array([inputs[it.name]], np.int64) for it in self._session.get_inputs()
        }
        mean = np.atleast_2d(self._session.run(None, given)[0][0]).mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), np.float32)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return a row for each text. Those that are not in the user's cache are added to it."""
        keys = [xxhash.xxh3_128_digest((self._identity + it).encode()) for it in texts]
        with vector_cache() as kept:
            vectors = {key: kept.get(key) for key in keys}
            text_of = dict(zip(keys, texts, strict=True))
            new = [key for key in vectors if not vectors[key]]
            batches = [new[at : at + _TEXTS_AT_ONCE] for at in range(0, len(new), _TEXTS_AT_ONCE)]
            console = Console(stderr=True)
            is_hidden = not (batches and console.is_terminal)
            for batch in track(
                batches, "Embedding", console=console, transient=True, disable=is_hidden
            ):
                made = on_all_cores(self._vector, [text_of[key] for key in batch])
                kept.put(fresh := dict(zip(batch, map(np.ndarray.tobytes, made), strict=True)))
                vectors |= fresh
        packed = b"".join(vectors[key] or b"" for key in keys)
        return np.frombuffer(packed, np.float32).reshape(len(keys), self._width)
