"""From an open table to an `Analysis`."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from pcareport.analysis.compare import compare, follow_signs, named_positions
from pcareport.analysis.digest import Digest
from pcareport.analysis.labels import read_labels
from pcareport.analysis.naming import with_names
from pcareport.analysis.parts import Core, Groups, Rows, Settings, Shape
from pcareport.analysis.result import Analysis
from pcareport.analysis.store import load
from pcareport.analysis.unusual import with_unusual_rows
from pcareport.errors import PcaReportError
from pcareport.options import COLUMNS, READING, Options
from pcareport.read import account
from pcareport.read.record import Reading
from pcareport.read.source import Chunk, Source
from pcareport.read.table import Table
from pcareport.stats import Array
from pcareport.stats.adequacy import assess_adequacy
from pcareport.stats.change import wild_rows
from pcareport.stats.groups import compare_groups
from pcareport.stats.imputation import Imputer, fit_imputer
from pcareport.stats.moments import Moments
from pcareport.stats.noise import noise_eigenvalues
from pcareport.stats.pca import Fit, decompose
from pcareport.stats.retention import Retention, retain
from pcareport.stats.rotation import Rotation, rotate
from pcareport.stats.stability import assess_stability

_ALL_VECTORS_UP_TO = 200  # variables; beyond, only the leading eigenvectors are held
_MOST_ROTATED = 30


def run(table: Table, options: Options, period: str | None = None) -> Analysis:
    labels = read_labels(options.labels)
    baseline = options.baseline
    if baseline is not None and not isinstance(baseline, Analysis):
        baseline = load(baseline)
    source, reading, digest, imputer = _read(table, options)
    moments, sample = digest.moments, digest.sample
    assert moments is not None
    variables = [table.names[column] for column in source.sieve.plan.variables]

    fit = decompose(moments, options.scale)
    retention = _retain(fit, options)
    shown = max(retention.k, 2)
    if len(variables) > _ALL_VECTORS_UP_TO:
        fit = replace(fit, vectors=fit.vectors[:, : max(20, shown + 2)].copy())
    analysis = Analysis(
        variables,
        reading,
        _settings(source, options),
        fit,
        retention,
        _shape(fit, sample.values, digest),
        imputer=imputer,
        period=period,
        rows=Rows(
            source.row_names(sample), sample.values, sample.groups, sample.labels is not None
        ),
        source=source,
    )
    if options.rotate and retention.k > 1:
        analysis = replace(analysis, rotation=_rotated(fit, retention.k, options.rotate))
    if baseline:
        analysis = follow_signs(analysis, baseline)

    def picks_same_k(eigenvalues: Array) -> bool:
        return retain(eigenvalues, retention.noise, options.threshold, options.k).k == retention.k

    scores = analysis.fit.scores(sample.values, shown)
    revote = None if isinstance(options.k, int) else picks_same_k
    analysis = replace(
        analysis,
        adequacy=assess_adequacy(moments),
        stability=assess_stability(
            sample.values, moments, analysis.fit, options.scale, shown, revote
        ),
        groups=_groups(reading, sample, scores),
        supplements=_supplements(source, sample, scores),
        positions=named_positions(analysis, scores),
    )
    analysis = replace(analysis, core=_core(analysis, digest))
    analysis = with_names(with_unusual_rows(analysis, digest, source), labels, baseline)
    return replace(analysis, comparison=compare(analysis, baseline)) if baseline else analysis


def _read(table: Table, options: Options) -> tuple[Source, Reading, Digest, Imputer | None]:
    source = Source.of(table, options)
    while True:
        source, result = source.settle(Digest.of)
        reading = account.accept(source, result)
        digest = result.digest
        assert digest is not None
        flat = np.array(source.sieve.plan.variables)[digest.low == digest.high]
        if not len(flat):
            break
        source = source.without_constants(flat.tolist())  # they varied only in rows left out
    if digest.moments:
        return source, reading, digest, None
    imputer = fit_imputer(digest.sample.values)
    digest = source.scan(partial(Digest.of, imputer=imputer)).digest
    assert digest is not None
    return source, reading, digest, imputer


def _retain(fit: Fit, options: Options) -> Retention:
    if isinstance(options.k, int) and options.k > fit.rank:
        raise PcaReportError(
            f"--k {options.k} is too many: this table has {fit.rank} components with any variance."
        )
    if options.k == "parallel" and options.scale == "none":
        raise PcaReportError(
            "Parallel analysis does not apply under --scale none. Choose another --k or --scale."
        )
    noise = None
    if options.scale != "none":
        noise = noise_eigenvalues(fit.n, len(fit.mean)) * fit.spread[0] ** 2
    retention = retain(fit.eigenvalues, noise, options.threshold, options.k)
    return replace(retention, k=min(retention.k, fit.rank))


def _rotated(fit: Fit, k: int, method: str) -> Rotation:
    if k > _MOST_ROTATED:
        raise PcaReportError(f"At most {_MOST_ROTATED} components can be rotated. Set --k.")
    if (rotation := rotate(fit.loadings(k), method)) is None:
        raise PcaReportError(
            f"Promax cannot tell these {k} components apart. "
            "Use --rotate varimax, a smaller --k, or --scale standard."
        )
    return rotation


def _settings(source: Source, options: Options) -> Settings:
    given = {
        name: ",".join(map(str, value)) or "none" if isinstance(value, tuple) else value
        for name, entry in Options.declared().items()
        if entry.metadata["group"] in (READING, COLUMNS) or name == "log"
        if (value := getattr(options, name)) != entry.default and name != "scheduler"
    }
    logged = tuple(source.table.names[column] for column in source.sieve.logged)
    return Settings(
        options.scale,
        options.k,
        options.threshold,
        options.missing,
        options.rotate,
        logged,
        options.na,
        options.where,
        given,
    )


def _shape(fit: Fit, values: Array, digest: Digest) -> Shape:
    standard = (values - fit.mean) / fit.sd
    squares = standard * standard
    rows = len(standard)
    variance = np.maximum(squares.mean(axis=0), 1e-12)
    return Shape(
        rows,
        np.einsum("ij,ij->j", squares, standard) / rows / variance**1.5,
        np.maximum(np.einsum("ij,ij->j", squares, squares) / rows / variance**2, 1),
        (digest.low > 0).tolist(),
    )


def _core(analysis: Analysis, digest: Digest) -> Core | None:
    values = digest.sample.values
    if len(values) < analysis.n:
        return None
    wild = wild_rows(values, analysis.shape.kurtosis)
    if not wild.any():
        return None
    fit = decompose(Moments.of(values[~wild]), leading=analysis.fit.vectors.shape[1])
    return Core(fit, _shape(fit, values[~wild], digest).kurtosis)


def _groups(reading: Reading, sample: Chunk, scores: Array) -> Groups | None:
    if sample.groups is None:
        return None
    known = sample.groups != ""
    codes, names = pd.factorize(sample.groups[known], sort=True)
    if not 2 <= len(names) < known.sum():
        return None
    column = (reading.named("group") or reading.named("label"))[0]
    return Groups(column, tuple(names), compare_groups(scores[known], codes))


def _supplements(source: Source, sample: Chunk, scores: Array) -> dict[str, Array]:
    found = {}
    for column, values in zip(source.sieve.plan.supplementary, sample.supplementary.T, strict=True):
        name, known = source.table.names[column], ~np.isnan(values)
        if known.sum() < 3 or np.ptp(values[known]) == 0:
            raise PcaReportError(
                f"{name} does not vary in the analysed rows. Take it out of --supplementary."
            )
        own, theirs = values[known] - values[known].mean(), scores[known] - scores[known].mean(0)
        lengths = np.linalg.norm(own) * np.linalg.norm(theirs, axis=0)
        found[name] = own @ theirs / np.where(lengths > 0, lengths, np.inf)
    return found
