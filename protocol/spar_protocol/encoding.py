"""The one encoding: a canonical subset of MessagePack (specs/encoding.md)."""

from collections.abc import Callable
from typing import Any, TypeVar

import msgpack

from spar_protocol.errors import Malformed

MAX_DEPTH = 8
MAX_ITEMS = 256
MAX_INTEGER = 2**53 - 1
MAX_BYTES = 40_000

T = TypeVar("T")
_idle_packers: list[msgpack.Packer] = []


def pack(value: object) -> bytes:
    # A Packer costs more to make than to use, and two threads must never share one.
    try:
        packer = _idle_packers.pop()
    except IndexError:
        packer = msgpack.Packer()
    packed: bytes = packer.pack(value)
    _idle_packers.append(packer)
    return packed


def unpack(data: bytes) -> object:
    if len(data) > MAX_BYTES:
        raise Malformed(code="value-too-long", size=len(data), most=MAX_BYTES)
    try:
        value: object = msgpack.unpackb(data, max_array_len=MAX_ITEMS, max_map_len=0, max_ext_len=0)
    except (ValueError, msgpack.UnpackException):
        raise Malformed(code="not-one-messagepack-value") from None
    _check_types([value], MAX_DEPTH)
    # msgpack reads over-long forms happily. Writing the value again is the only way to see them.
    if pack(value) != data:
        raise Malformed(code="not-in-the-shortest-form")
    return value


def _check_types(values: list[Any], depth: int) -> None:
    for value in values:
        kind = type(value)
        if kind is bytes:  # as nearly all are
            continue
        if kind is list:
            if not depth:
                raise Malformed(code="arrays-nested-too-deep", most=MAX_DEPTH)
            _check_types(value, depth - 1)
        elif kind is int:
            integer(value, -MAX_INTEGER, MAX_INTEGER)
        elif kind is not str and value is not None:
            raise Malformed(code="type-not-allowed")


def array(value: object, length: int) -> list[Any]:
    if type(value) is not list or len(value) != length:
        raise Malformed(code="expected-an-array", length=length)
    return value


def exactly(length: int, read: Callable[[Any], T], value: object) -> list[T]:
    return [read(item) for item in array(value, length)]


def up_to(most: int, read: Callable[[Any], T], value: object) -> list[T]:
    if type(value) is not list or len(value) > most:
        raise Malformed(code="expected-a-short-array", most=most)
    return [read(item) for item in value]


def integer(value: object, low: int = 0, high: int = MAX_INTEGER) -> int:
    if type(value) is not int or not low <= value <= high:
        raise Malformed(code="expected-an-integer", least=low, most=high)
    return value


def binary(value: object, length: int = 32) -> bytes:
    if type(value) is not bytes or len(value) != length:
        raise Malformed(code="expected-a-binary", length=length)
    return value


def blob(value: object, most: int = MAX_BYTES) -> bytes:
    if type(value) is not bytes or len(value) > most:
        raise Malformed(code="expected-a-short-binary", most=most)
    return value


def string(value: object, most: int = 64) -> str:
    if type(value) is not str or len(value) > most:
        raise Malformed(code="expected-a-short-string", most=most)
    return value


def tagged(data: bytes) -> tuple[str, list[Any]]:
    """Split an array that starts with a string saying what it is."""
    value = unpack(data)
    if type(value) is not list or not value:
        raise Malformed(code="expected-a-tagged-array")
    return string(value[0]), value[1:]
