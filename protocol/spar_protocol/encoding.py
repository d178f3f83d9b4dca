"""The one encoding: a canonical subset of MessagePack (specs/encoding.md)."""

from collections.abc import Callable
from typing import Any, TypeVar

import msgpack

from spar_protocol.errors import Malformed

VERSION = 1
MAX_DEPTH = 8
MAX_ITEMS = 256
MAX_INTEGER = 2**53 - 1
MAX_BYTES = 40_000

T = TypeVar("T")


def pack(value: object) -> bytes:
    packed: bytes = msgpack.packb(value)
    return packed


def unpack(data: bytes) -> object:
    if len(data) > MAX_BYTES:
        raise Malformed(f"a value of {len(data)} bytes is over the limit of {MAX_BYTES}")
    try:
        value: object = msgpack.unpackb(data, max_array_len=MAX_ITEMS, max_map_len=0, max_ext_len=0)
    except (ValueError, msgpack.UnpackException):
        raise Malformed("not one whole MessagePack value within the limits") from None
    _check_types([value], MAX_DEPTH)
    # msgpack reads over-long forms happily. Writing the value again is the only way to see them.
    if pack(value) != data:
        raise Malformed("not in the shortest MessagePack form")
    return value


def _check_types(values: list[Any], depth: int) -> None:
    for value in values:
        kind = type(value)
        if kind is list:
            if not depth:
                raise Malformed(f"arrays are nested more than {MAX_DEPTH} deep")
            _check_types(value, depth - 1)
        elif kind is int:
            integer(value, -MAX_INTEGER, MAX_INTEGER)
        elif kind is not bytes and kind is not str and value is not None:
            raise Malformed("only nil, integers, strings, binaries and arrays are allowed")


def array(value: object, length: int) -> list[Any]:
    if type(value) is not list or len(value) != length:
        raise Malformed(f"expected an array of {length}")
    return value


def exactly(length: int, read: Callable[[Any], T], value: object) -> list[T]:
    return [read(item) for item in array(value, length)]


def up_to(most: int, read: Callable[[Any], T], value: object) -> list[T]:
    if type(value) is not list or len(value) > most:
        raise Malformed(f"expected an array of at most {most}")
    return [read(item) for item in value]


def integer(value: object, low: int = 0, high: int = MAX_INTEGER) -> int:
    if type(value) is not int or not low <= value <= high:
        raise Malformed(f"expected an integer from {low} to {high}")
    return value


def binary(value: object, length: int = 32) -> bytes:
    if type(value) is not bytes or len(value) != length:
        raise Malformed(f"expected a binary of {length} bytes")
    return value


def blob(value: object, most: int = MAX_BYTES) -> bytes:
    if type(value) is not bytes or len(value) > most:
        raise Malformed(f"expected a binary of at most {most} bytes")
    return value


def string(value: object, most: int = 64) -> str:
    if type(value) is not str or len(value) > most:
        raise Malformed(f"expected a string of at most {most} characters")
    return value


def tagged(data: bytes) -> tuple[str, list[Any]]:
    """Split an array that starts with a string saying what it is."""
    value = unpack(data)
    if type(value) is not list or not value:
        raise Malformed("expected an array that starts with a tag")
    return string(value[0]), value[1:]
