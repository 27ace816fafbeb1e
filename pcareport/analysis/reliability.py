"""The rotated components of a questionnaire, read as scales of items."""

from dataclasses import dataclass

import numpy as np

from pcareport.analysis.model import Model
from pcareport.stats import Array
from pcareport.stats.moments import Moments
from pcareport.stats.polychoric import MOST_LEVELS
from pcareport.stats.reliability import alpha_without_each, cronbach_alpha

_MOST_ITEMS = 200


@dataclass(frozen=True)
class Reliability:
    """The items whose largest loading is on one component."""

    component: int  # among the rotated ones; PC1 where one component left nothing to rotate
    variables: tuple[str, ...]
    alpha: float
    reversed: tuple[str, ...]  # they load negatively, and are scored the other way round
    alpha_without: tuple[float, ...]  # each of the variables in turn; none for two items


def reliability_of(model: Model, moments: Moments, values: Array) -> tuple[Reliability, ...]:
    if not model.settings.rotate:
        return ()
    is_rating = np.array([_is_rating(column[~np.isnan(column)]) for column in values.T])
    loadings = model.rotation.loadings if model.rotation else model.fit.loadings(1)
    homes, found = np.abs(loadings).argmax(axis=1), []
    for component, own in enumerate(loadings.T):
        items = np.flatnonzero(homes == component)
        if not 2 <= len(items) <= _MOST_ITEMS or not is_rating[items].all():
            continue
        keys = np.where(own[items] < 0, -1, 1)
        keyed = moments.only(items).covariance * np.outer(keys, keys)
        found.append(
            Reliability(
                component,
                tuple(model.variables[at] for at in items),
                cronbach_alpha(keyed),
                tuple(model.variables[at] for at in items[keys < 0]),
                tuple(alpha_without_each(keyed)),
            )
        )
    return tuple(found)


def _is_rating(answers: Array) -> bool:
    return bool(np.ptp(answers) < MOST_LEVELS and (answers == answers.round()).all())
