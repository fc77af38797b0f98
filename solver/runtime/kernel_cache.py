"""Keeping compiled kernels between runs.

numba's own cache misses a change to a helper in another file, and fails where the install is
read-only. So compiled code goes to a folder of the user's, named by a hash of the compiler, the
processor, the kernel's source and the files that kernels share. It is only a cache: whatever cannot
be read from it or written to it is compiled again.

This module builds on numba's private classes. If they change, importing it or calling `attach`
raises an error, and `compiling` goes on without a cache.
"""

import hashlib
import inspect
import os
import pickle
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import platformdirs
from llvmlite import binding
from numba.core import caching, serialize

from frenicle.models.remarks import log
from frenicle.solver.runtime.stop import CLOCK

SHARED_FILES = ("compiling.py", "helpers.py", "kernel_cache.py", "native.py", "proving.py")


def attach(compiled: Any) -> None:
    """Have a function that numba compiles use this cache."""
    cache = _Cache(compiled.py_func)
    if cache.cache_path != str(_folder(compiled.py_func)):
        raise RuntimeError("numba chose a folder of its own, where stale code could be found")
    compiled._cache = cache


def stored_signatures(compiled: Any) -> list[Any]:
    """The types of arguments for which the cache holds this kernel."""
    return [key[0] for key in compiled._cache._cache_file._load_index()]


def _processor() -> tuple[str, str]:
    """The name and the features of the processor that code is compiled for."""
    name, features = numba.config.CPU_NAME, numba.config.CPU_FEATURES
    own = binding.get_host_cpu_features().flatten()
    return name or binding.get_host_cpu_name(), own if features is None else features


def _folder(function: Callable[..., Any]) -> Path:
    source = Path(inspect.getfile(function))
    compiler = numba.__version__, llvmlite.__version__, binding.llvm_version_info
    digest = hashlib.sha256(repr((compiler, _processor())).encode())
    for file in [source, *map(Path(__file__).with_name, SHARED_FILES)]:
        digest.update(file.read_bytes())
    own = platformdirs.user_cache_path("frenicle", appauthor=False)
    name = f"{source.parent.name}-{source.stem}-{digest.hexdigest()[:16]}"
    return Path(os.environ.get("FRENICLE_CACHE_DIR") or own) / name


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        self._folder = _folder(function)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> int:
        return 0

    def get_disambiguator(self) -> str:
        return "0"

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function)


class _Files(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Code is stored compressed, for zlib's checksum: damaged machine code must never run."""

    _locator_classes = (_Locator,)

    def reduce(self, compiled: object) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(compiled)), 1)

    def rebuild(self, context: object, stored: bytes) -> object:
        return super().rebuild(context, pickle.loads(zlib.decompress(stored)))


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Files

    def load_overload(self, *arguments: object) -> object:
        """Load a kernel, if it is stored. A time limit counts the time only if it was."""
        started = time.monotonic()
        try:
            with CLOCK.get().paused():
                if loaded := super().load_overload(*arguments):
                    CLOCK.get().charge(time.monotonic() - started)
            return loaded
        except Exception:  # a damaged pickle can raise anything
            with suppress(Exception):
                self.flush()
            return None

    def save_overload(self, *arguments: object) -> None:
        try:
            super().save_overload(*arguments)
        except Exception as error:
            log.info(
                "The kernel cannot be kept in %s (%s), so the next run will compile it again. "
                "FRENICLE_CACHE_DIR names another folder.",
                self.cache_path,
                getattr(error, "strerror", None) or error,
            )
