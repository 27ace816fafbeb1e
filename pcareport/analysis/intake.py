"""Read a table into a summary that the analysis can work from."""

from dataclasses import dataclass

from pcareport.analysis.digest import Digest
from pcareport.analysis.labels import LANGUAGES
from pcareport.analysis.parts import Labels
from pcareport.detect.account import reading_of, reading_of_matrix
from pcareport.detect.checks import check
from pcareport.detect.matrix import read_matrix
from pcareport.detect.settle import settle
from pcareport.options import Options
from pcareport.prepare.dataset import Dataset
from pcareport.prepare.grid import Grid
from pcareport.prepare.reading import Reading
from pcareport.prepare.recipe import Recipe
from pcareport.stats.moments import Moments


@dataclass(frozen=True)
class Intake:
    recipe: Recipe
    reading: Reading
    labels: Labels  # display names that the file itself gives
    # A table of rows has these two. A matrix of correlations or covariances has only the moments.
    dataset: Dataset | None = None
    digest: Digest | None = None
    moments: Moments | None = None


def take(grid: Grid, options: Options, earlier: Recipe | None = None) -> Intake:
    if options.n:
        matrix = read_matrix(grid, options)
        reading = reading_of_matrix(grid, matrix, options.n)
        moments = Moments.of_matrix(matrix.values, options.n)
        return Intake(Recipe(variables=tuple(matrix.names)), reading, {}, moments=moments)
    settled = settle(grid, options, Digest.of, earlier)
    reading, dataset = reading_of(settled), settled.dataset
    check(settled, reading)
    return Intake(dataset.recipe, reading, _captions(grid), dataset, settled.scan.summary)


def _captions(grid: Grid) -> Labels:
    """A caption that several columns share would not tell them apart."""
    captions = list(grid.captions.values())
    return {
        name: dict.fromkeys(LANGUAGES, text if captions.count(text) == 1 else f"{text} ({name})")
        for name, text in grid.captions.items()
    }
