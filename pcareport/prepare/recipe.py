"""Every decision on how a table becomes numbers. It names columns, so it fits other files too."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Recipe:
    variables: tuple[str, ...] = ()
    supplementary: tuple[str, ...] = ()
    label: tuple[str, ...] = ()  # in a panel, two columns label a row together
    groups: tuple[str, ...] = ()
    scales: tuple[str, ...] = ()  # numeric groups
    weight: str | None = None
    dated: bool = False  # the labels are dates, in order

    missing: str = "drop"  # drop, drop-columns, impute or zero
    na: tuple[str, ...] = ()
    answers: dict[str, dict[str, float | None]] = field(default_factory=dict)
    per: str | None = None
    logged: tuple[str, ...] = ()
    transform: str | None = None
