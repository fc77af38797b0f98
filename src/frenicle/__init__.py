"""Count, list, complete, build and check magic squares and their variants.

The names in `__all__` are the public interface. The subpackages are not. `__init__.pyi` lists
them, and each is imported when first used, so that a command loads only what it needs.
"""

from functools import cache


@cache
def _loader() -> dict[str, object]:
    """Even these imports wait, so that the command is ready for Ctrl-C from its first moment."""
    import logging

    import lazy_loader

    logging.getLogger("frenicle").addHandler(logging.NullHandler())  # noqa: TID251
    names = "__getattr__", "__dir__", "__all__"
    return dict(zip(names, lazy_loader.attach_stub(__name__, __file__), strict=True))


def __getattr__(name: str) -> object:
    return _loader()["__all__"] if name == "__all__" else _loader()["__getattr__"](name)


def __dir__() -> list[str]:
    return _loader()["__dir__"]()
