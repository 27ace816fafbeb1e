"""The keywords of `analyze` and `report`, with their types, for editors and type checkers."""

import datetime
import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict, TypeVar, get_type_hints

from pcareport.options import Options

FilePath = str | os.PathLike[str]
Names = str | Sequence[str]
F = TypeVar("F", bound=Callable[..., object])


class NewRowKeywords(TypedDict, total=False):
    """For `Analysis.transform`."""

    id: str | None
    where: Names | Mapping[str, object] | None
    keep_row: str | int | Sequence[str | int] | None
    drop_row: str | int | Sequence[str | int] | None
    join: Any  # a path or a frame
    encoding: str | None
    sep: str | None
    decimal: Literal[".", ","] | None
    sheet: str | int | None
    header: int | str | Sequence[int] | None
    last_line: int | None
    na: str | float | Sequence[str | float] | None
    scheduler: str | None


class Keywords(NewRowKeywords, total=False):
    lang: Literal["ja", "en", "both"]
    style: Literal["business", "brief", "paper"]
    labels: FilePath | Mapping[str, str | Mapping[str, str]] | None
    title: str | None
    author: str | None
    highlight: Names | None
    date: datetime.date | str | None
    paper: Literal["a4", "letter"]
    figures: FilePath | None
    figure_format: Literal["pdf", "svg", "png"]

    group: Names | None
    columns: Names | None
    exclude: Names | None
    supplementary: Names | None

    pivot: Names | None
    aggregate: Literal["sum", "mean"]
    transpose: bool
    n: int | None
    levels: Names | Sequence[Names] | None
    dummies: Names | None
    missing: Literal["auto", "drop", "drop-columns", "impute", "zero"]
    weight: str | None
    per: str | None
    log: Names | None
    transform: Literal["log", "log1p", "share", "hellinger", "clr", "snv", "diff"] | None
    top: int | None

    scale: Literal["standard", "none", "sklearn"]
    correlation: Literal["pearson", "spearman", "polychoric"]
    k: int | Literal["auto", "elbow", "cumulative", "kaiser", "parallel"]
    threshold: float | str
    rotate: Literal["varimax", "promax", "oblimin"] | None
    positive: Names | Mapping[str, str] | None
    types: int | Literal["auto", "none"]
    rank: str | None
    baseline: Any  # a path or an Analysis

    logo: FilePath | None
    accent: str
    footer: str | None
    note: str | None
    css: FilePath | None
    templates: FilePath | None


def shows_keywords(function: F) -> F:
    """Notebooks and `help` read the signature, in which **options would tell them nothing."""
    signature, declared = inspect.signature(function), Options.declared()
    keywords = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=declared[name].default, annotation=kind
        )
        for name, kind in get_type_hints(Keywords).items()
    ]
    named = list(signature.parameters.values())[:-1]
    function.__signature__ = signature.replace(parameters=named + keywords)  # type: ignore[attr-defined]
    return function
