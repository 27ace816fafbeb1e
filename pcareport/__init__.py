"""A table goes in; a finished Japanese/English PCA report comes out."""

from importlib import import_module
from typing import TYPE_CHECKING

from pcareport.errors import PcaReportError
from pcareport.version import __version__

if TYPE_CHECKING:
    from pcareport.analysis.result import Analysis
    from pcareport.api import analyze, report
    from pcareport.store.loading import load

__all__ = ["Analysis", "PcaReportError", "__version__", "analyze", "load", "report"]
_HOMES = {"Analysis": "analysis.result", "analyze": "api", "load": "store.loading", "report": "api"}


def __getattr__(name: str) -> object:
    # On first use, so that importing the package and printing --help do not load pandas.
    if name in _HOMES:
        return getattr(import_module(f"pcareport.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'pcareport' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
