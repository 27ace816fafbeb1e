"""Describe a component from its correlations with the variables, without inventing a meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pcareport.compose.view import SALIENT
from pcareport.stats import Array
from pcareport.text import Component, Name, Phrase, say, some

_MOSTLY_ONE = 0.6  # of the component's squared correlations
_NEARLY_ALL = 0.75  # of the variables


@dataclass(frozen=True)
class Meaning:
    kind: str  # size, contrast, single, shared or diffuse
    up: list[tuple[Name, float]]  # salient variables that rise with the score, strongest first
    down: list[tuple[Name, float]]
    p: int

    @classmethod
    def of(cls, correlations: Array, variables: Sequence[str]) -> "Meaning":
        order = np.argsort(-np.abs(correlations).round(12), kind="stable")
        salient = order[: np.sum(np.abs(correlations) >= SALIENT)]
        side = np.sign(correlations[salient].sum())
        along = np.sum(correlations[salient] * side > 0)
        against = np.sum(correlations * side < 0)
        if not len(salient):
            kind, salient = "diffuse", order[:3]
        elif correlations[order[0]] ** 2 >= _MOSTLY_ONE * (correlations**2).sum():
            kind, salient = "single", order[:1]
        elif along >= _NEARLY_ALL * len(order) and against <= len(order) / 10:
            kind = "size"
        else:
            kind = "shared" if along == len(salient) else "contrast"
        pulls = [(Name(variables[at]), float(correlations[at])) for at in salient]
        return cls(
            kind, [x for x in pulls if x[1] > 0], [x for x in pulls if x[1] <= 0], len(order)
        )

    @property
    def _key(self) -> str:
        two_sided = self.kind in ("contrast", "diffuse")
        return (
            self.kind
            if two_sided
            else f"{self.kind}_{'up' if len(self.up) > len(self.down) else 'down'}"
        )

    @property
    def _share(self) -> Phrase:
        count = max(len(self.up), len(self.down))
        return say("line.all" if count == self.p else "line.some", count=count, p=self.p)

    def line(self, most: int = 3) -> Phrase:
        """For page 1."""
        most += self.kind != "contrast" and most > 1
        up, down = (some([name for name, _ in side], most) for side in (self.up, self.down))
        return say(f"line.{self._key}", up=up, down=down, share=self._share)

    def sentences(self, component: Component) -> list[Phrase]:
        def valued(side: list[tuple[Name, float]]) -> object:
            return some([say("list.valued", name=name, value=value) for name, value in side], 4)

        opening = say(f"meaning.{self.kind}", component=component, share=self._share, cut=SALIENT)
        if self.kind == "diffuse":
            return [opening, say("meaning.strongest", items=valued(self.up + self.down))]
        key = "both" if self.up and self.down else "up" if self.up else "down"
        return [opening, say(f"meaning.{key}", up=valued(self.up), down=valued(self.down))]
