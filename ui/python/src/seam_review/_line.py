"""A reply as a line of seam's input. Finding the text and the stop reason in an SDK's object is left to seam."""

import json
import os
from collections.abc import Mapping
from typing import Any, TypeAlias

from pydantic import BaseModel
from pydantic_core import to_json

Reply: TypeAlias = str | bytes | BaseModel | Mapping[str, Any] | list[Any] | None
"""A model's text, or what an SDK or LangChain returned."""

Source: TypeAlias = str | os.PathLike[str] | None
"""The text that the model was given, or the path of its document."""


def members_of(reply: Reply, source: Source, finish_reason: str | None, own_class: object) -> dict[str, Any]:
    """A reply of `own_class` is a value that a library has already made. Any other object is an SDK's."""
    members: dict[str, Any] = {"response": reply}
    if not isinstance(reply, str):
        members["response"] = _plain(reply)
        first = reply[0] if reply and isinstance(reply, list) else reply
        members["client"] = {"from_sdk": isinstance(first, BaseModel) and type(first) is not own_class}
    if isinstance(source, os.PathLike):
        members.setdefault("client", {})["source_file"] = os.fspath(source)
    elif isinstance(source, str):
        members["source"] = source
    elif source is not None:
        raise TypeError(f"a source is text or a Path, not {type(source).__name__}")
    if finish_reason is not None:
        members["finish_reason"] = finish_reason
    return members


def _plain(reply: object) -> object:
    """Returns a reply as JSON values."""
    if reply is None:
        return None
    if isinstance(reply, bytes):
        return reply.decode(errors="surrogateescape")
    if isinstance(reply, BaseModel | Mapping | list):
        return _dumped(reply)
    raise TypeError(f"a reply is text, or the object that an SDK returned, not {type(reply).__name__}")


def _dumped(value: object) -> object:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", by_alias=True, warnings=False)  # the SDKs' objects do not always fit their own types
    if isinstance(value, Mapping):
        return {key: _dumped(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_dumped(item) for item in value]
    return value


def encode(members: dict[str, Any]) -> bytes:
    try:
        return to_json(members, fallback=str) + b"\n"
    except ValueError:  # half of a character, which only an escape can carry
        return json.dumps(members, default=str).encode() + b"\n"
