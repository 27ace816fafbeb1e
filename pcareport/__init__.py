"""A table goes in; a finished Japanese/English PCA report comes out."""

from importlib import import_module
from typing import TYPE_CHECKING

from pcareport.errors import PcaReportError
from pcareport.version import __version__

if TYPE_CHECKING:
    from pcareport.api import Analysis, analyze, load, report

__all__ = ["Analysis", "PcaReportError", "__version__", "analyze", "load", "report"]


def __getattr__(name: str) -> object:
    # On first use, so that importing the package and printing --help do not load pandas.
    if name in __all__:
        return getattr(import_module("pcareport.api"), name)
    raise AttributeError(f"module 'pcareport' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
