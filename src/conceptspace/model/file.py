"""The model file: one JSON document with a format number and a checksum."""

import base64
import hashlib
import math
import os
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np

from conceptspace._files import replacing
from conceptspace.errors import InputError
from conceptspace.model.migration import from_format_1
from conceptspace.model.model import ConceptModel

FORMAT = 2
MAX_BYTES = 500_000_000


class _Header(msgspec.Struct):
    """The part that every format shares."""

    conceptspace_format: int


class _Document(_Header):
    sha256: str
    model: msgspec.Raw


class _Array(msgspec.Struct, forbid_unknown_fields=True):
    dtype: Literal["<f4", "<f8", "<i8"]
    shape: tuple[int, ...]
    base64: str


def save(model: ConceptModel, path: str | os.PathLike[str]) -> None:
    document = to_json(model)
    if len(document) > MAX_BYTES:
        raise InputError(f"The model takes {len(document):,} bytes, and the limit is {MAX_BYTES:,}.")
    with replacing(path) as scratch:
        scratch.write_bytes(document)


def load(path: str | os.PathLike[str]) -> ConceptModel:
    """Open a saved model. Nothing in the file is run as code."""
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than a model file can be ({MAX_BYTES:,} bytes).")
        document = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    return from_json(document, str(path))


def to_json(model: ConceptModel) -> bytes:
    fields = msgspec.structs.asdict(model)
    fields["concepts"] = [
        {name: value for name, value in msgspec.structs.asdict(concept).items() if name != "space"}
        for concept in model.concepts
    ]
    body = msgspec.json.encode(fields, enc_hook=_encode_numpy)
    return msgspec.json.format(
        msgspec.json.encode(_Document(FORMAT, checksum(body), msgspec.Raw(body))), indent=1
    )


def from_json(document: bytes, source: str = "This") -> ConceptModel:
    try:
        text = document.decode("utf-8-sig")
        version = msgspec.json.decode(text, type=_Header).conceptspace_format
    except (ValueError, msgspec.MsgspecError, RecursionError):
        raise InputError(f"{source} is not a conceptspace model, or it is damaged or cut short.") from None
    if version > FORMAT:
        raise InputError(
            f"{source} has model format {version}, and this conceptspace reads up to {FORMAT}. "
            "Upgrade to a newer conceptspace."
        )
    try:
        stored = msgspec.json.decode(text, type=_Document)
        if version < 1 or stored.sha256 != checksum(stored.model):
            raise InputError("It has changed since it was saved.")
        model = msgspec.json.decode(stored.model, type=ConceptModel, dec_hook=_decode_array)
        return from_format_1(model) if version == 1 else model
    except (ValueError, OverflowError, msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"{source} is damaged. {error}") from None


def checksum(body: bytes | msgspec.Raw) -> str:
    """Taken without white space, so that other line ends or indentation do no harm."""
    return hashlib.sha256(msgspec.json.format(body, indent=-1)).hexdigest()


def _encode_numpy(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, np.ndarray):
        raise InputError(f"A model file cannot hold a {type(value).__name__}.")
    dtype: Any = "<f4" if value.dtype == np.float32 else "<f8" if value.dtype.kind == "f" else "<i8"
    return _Array(dtype, value.shape, base64.b64encode(value.astype(dtype).tobytes()).decode())


def _decode_array(_: type, value: Any) -> np.ndarray:
    stored = msgspec.convert(value, _Array)
    flat = np.frombuffer(base64.b64decode(stored.base64, validate=True), stored.dtype)
    if min(stored.shape, default=0) < 0 or math.prod(stored.shape) != len(flat):
        raise InputError("An array does not have the size that it states.")
    return flat.reshape(stored.shape).astype(flat.dtype.newbyteorder("="))
