"""Compiling kernels with Numba: cached on disk, free of the GIL, and announced once."""

import logging
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event, serialize
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function on its first call."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    try:
        compiled._cache = _OptionalCache(function)  # as `enable_caching` does with Numba's own
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        _Announcer.message = "Compiling kernels. Set NUMBA_CACHE_DIR to a folder to keep them."
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """A part of other kernels."""
    part = numba.njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True)(function)
    return cast(Function, part)


def _popcount(context: Any, word: Any) -> tuple[Any, Any]:
    """The number of set bits in a 64-bit word, as the processor's own instruction."""

    def generate(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        count = builder.ctpop(arguments[0])
        return builder.trunc(count, target.get_value_type(signature.return_type))

    return numba.int32(numba.uint64), generate


popcount: Callable[[Any], int] = intrinsic(_popcount)


class _ChecksummedCode(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Machine code that is checked as it is loaded. If damaged, it would crash the process."""

    def reduce(self, compiled: Any) -> bytes:
        pickled = serialize.dumps(super().reduce(compiled))
        return zlib.compress(pickled, level=0)  # no compression, only zlib's checksum

    def rebuild(self, context: Any, stored: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(stored)))


class _OptionalCache(caching.FunctionCache):  # type: ignore[misc]
    """A kernel's cache on disk. It only saves time, so no run fails for its sake."""

    _impl_class = _ChecksummedCode
    has_warned = False

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The kernel, or None to have it compiled."""
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            self._forget()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception as error:
            # Numba writes the index first, which may now point at the code of an older release.
            self._forget()
            self._warn_once(error)

    def _forget(self) -> None:
        """Empty the index of this kernel's files, so that they are written afresh."""
        with suppress(OSError):
            self.flush()

    def _warn_once(self, error: Exception) -> None:
        if not _OptionalCache.has_warned:
            _OptionalCache.has_warned = True
            logging.getLogger("genenet").info(
                "Going on without saving the kernels in %s: %s. Set NUMBA_CACHE_DIR to another "
                "folder to keep them.",
                self.cache_path,
                getattr(error, "strerror", None) or error,
            )


class _Announcer(event.Listener):  # type: ignore[misc]
    """Says why a first run is slow, when the first of our kernels is compiled."""

    message = "Compiling kernels for this machine. This takes a few seconds, once."

    def on_start(self, started: Any) -> None:
        if not self.message:
            return
        module = started.data["dispatcher"].py_func.__module__
        if module.startswith("genenet"):
            logging.getLogger("genenet").info(self.message)
            self.message = ""

    def on_end(self, ended: Any) -> None:
        """Numba requires this method; there is nothing to say at the end."""


event.register("numba:compile", _Announcer())
