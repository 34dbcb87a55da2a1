"""Tells which of many words a text holds, so that patterns are tried only where they can match."""

from collections.abc import Callable, Iterable
from functools import cache

_LONG = 1 << 15


def find_words(data: bytes, words: Iterable[bytes]) -> set[bytes]:
    """Every word that is in the data. In long data, a word may also be given that a NUL byte divides."""
    if len(data) < _LONG:
        return {word for word in words if word in data}
    # The C library searches up to 20 times as fast as `in`, but a NUL ends its text.
    search, data = _load_strstr(), data.replace(b"\0", b"")
    # Looking for one byte is faster still.
    likely = (word for word in words if all(byte in data for byte in word if byte))
    return {word for word in likely if search(data, word.replace(b"\0", b""))}


@cache
def _load_strstr() -> Callable[[bytes, bytes], int | None]:
    import ctypes

    return ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p, ctypes.c_char_p)(("strstr", ctypes.CDLL(None)))
