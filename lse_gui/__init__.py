"""See least-squares estimation. Importing this loads no Qt, and numpy only on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lse_gui.errors import InputError, Undefined

if TYPE_CHECKING:
    from lse_gui.interface import fit, show
    from lse_gui.result import Estimate, Result

__all__ = ["Estimate", "InputError", "Result", "Undefined", "fit", "show"]


def __getattr__(name: str) -> Any:
    """The command line sets up numpy's threads, so it must run before anything imports numpy."""
    if name not in __all__:
        raise AttributeError(f"module 'lse_gui' has no attribute {name!r}")
    return getattr(import_module("lse_gui.interface"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
