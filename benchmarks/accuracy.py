"""Seeded simulations behind the figures in docs/method.md.

OPENBLAS_NUM_THREADS=1 python benchmarks/accuracy.py [STUDY]... [--answers bfi.csv]

Prints Markdown tables, and exits 1 if a target is missed.
"""

import argparse
import itertools
import sys
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

import pcareport
from pcareport.stats.groups import compare_groups
from pcareport.stats.matching import match
from pcareport.stats.moments import Moments
from pcareport.stats.noise import normal_noise
from pcareport.stats.outliers import fit_screen
from pcareport.stats.pca import decompose
from pcareport.stats.retention import by_noise, retain
from pcareport.stats.rotation import rotate


def pattern(sizes, strengths):
    """Variables × factors: `sizes[f]` variables load on factor f alone."""
    return np.repeat(np.eye(len(sizes)) * strengths, sizes, axis=0)


DISTINCT, CLOSE = pattern((6, 4, 2), (0.85, 0.8, 0.75)), pattern((4, 4, 4), (0.8, 0.78, 0.76))


def draw(rng, n, loadings, between=0.0):
    """Standard normal rows from a factor model."""
    p, k = loadings.shape
    factors = rng.normal(size=(n, k)) @ np.linalg.cholesky(between + (1 - between) * np.eye(k)).T
    return factors @ loadings.T + rng.normal(size=(n, p)) * np.sqrt(1 - (loadings**2).sum(axis=1))


def population(loadings, between=0.0, skewed=False):
    """The components that an endless sample would have."""
    correlation = loadings @ (between + (1 - between) * np.eye(loadings.shape[1])) @ loadings.T
    np.fill_diagonal(correlation, 1)
    if skewed:
        correlation = np.expm1(0.36 * correlation) / np.expm1(0.36)
    return decompose(Moments.of_matrix(correlation, 10**9))


def skew(rows):
    """Log-normal, with a skewness of 2.3."""
    return np.exp(0.6 * rows)


def rated(rows):
    """Five levels. Every other item has most answers at the floor, the rest at the ceiling."""
    lean = np.resize([1, -1], rows.shape[1])
    return np.digitize(rows + 1.3 * lean, [-1.2, -0.4, 0.4, 1.2]) + 1.0


def with_gaps(rng, rows, share):
    return np.where(rng.random(rows.shape) < share, np.nan, rows)


def in_time(rows, persistence):
    """Daily rows, each carrying over so much of the one before."""
    rows = rows.copy()
    rows[0] /= np.sqrt(1 - persistence**2) if persistence < 1 else 1
    for day in range(1, len(rows)):
        rows[day] += persistence * rows[day - 1]
    return pd.DataFrame(rows, pd.date_range("2020-01-01", periods=len(rows))).add_prefix("v")


def analyze(rows, **options):
    table = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows).add_prefix("v")
    return pcareport.analyze(table, types="none", **options)


def chosen(rows):
    return retain(decompose(Moments.of(rows)).eigenvalues, normal_noise(*rows.shape).eigenvalues)


def hits(retention, k):
    elbow, cumulative, kaiser, parallel = retention.votes.values()
    return np.equal([cumulative, kaiser, elbow, max(parallel, 1), retention.k], k)


CRITERIA = "Cumulative 80 %", "Kaiser", "Elbow", "Parallel alone", "`auto`"


def show(*rows):
    header, *body = ("| " + " | ".join(map(str, row)) + " |" for row in rows)
    print(header, "|---" * len(rows[0]) + "|", *body, "", sep="\n", flush=True)


def percent(share, digits=1):
    return f"{100 * share:.{digits}f} %"


def retention(rng):
    """Share of 2,160 tables in which the planted k is found"""
    found = []
    for k, size, n, strays, span, between, _ in itertools.product(
        (1, 2, 3, 5, 8),
        (3, 5, 10),
        (50, 150, 500),
        (0, 3),
        ((0.4, 0.6), (0.5, 0.8), (0.7, 0.9)),
        (0, 0.3),
        range(4),
    ):
        loadings = pattern([size] * k, 1) * rng.uniform(*span, (size * k, 1))
        rows = draw(rng, n, np.vstack([loadings, np.zeros((strays, k))]), between)
        found.append(hits(chosen(rows), k))
    shares = np.mean(found, axis=0)
    show(CRITERIA, [percent(share) for share in shares])
    return shares[-1] >= 0.8


def answers(rng, path):
    """Share of 400 samples of real answers in which k is the number of scales"""
    table, lines = pd.read_csv(path).filter(regex="^[ACENO][1-5]$").dropna(), []
    for count in (2, 3, 4, 5):
        found = []
        for n in np.repeat([100, 200, 500, 1000], 100):
            scales = "".join(rng.choice(list("ACENO"), count, replace=False))
            rows = table.filter(regex=f"^[{scales}]").sample(n, random_state=rng)
            found.append(hits(chosen(rows.to_numpy(float)), count))
        lines.append([count, *map(percent, shares := np.mean(found, axis=0))])
    show(["Scales", *CRITERIA], *lines)
    return shares[-1] >= 0.75


def noise(rng):
    """Share of 200 tables of ten unrelated columns in which PC1 beats noise"""
    normal = partial(rng.normal, size=(150, 10))
    kinds = {
        "normal": normal,
        "very skewed": lambda: np.exp(1.5 * normal()),
        "rare 0/1 (5 %)": lambda: (
            rng.permuted(np.tile(np.arange(150)[:, None] < 8, 10), axis=0) * 1
        ),
        "daily, persistence 0.5": lambda: in_time(normal(), 0.5),
        "daily, persistence 0.9": lambda: in_time(normal(), 0.9),
        "random walks": lambda: in_time(normal(), 1),
    }
    lines, met = [], True
    for name, table in kinds.items():
        found = []
        for _ in range(200):
            analysis = analyze(table(), k=1)
            plain = by_noise(analysis.fit.eigenvalues, normal_noise(150, 10).eigenvalues)
            drifting = analysis.checks.time_order == "drifting"
            found.append([plain > 0, not analysis.checks.no_structure, drifting])
        shares = np.mean(found, axis=0)
        lines.append([name, *map(percent, shares)])
        met &= shares[1] <= 0.12 or shares[2] >= 0.95
    show(["Columns", "Normal noise", "pcareport", "Cautioned as drifting"], *lines)
    return met


def ratings(rng):
    """Share of 60 tables of lopsided ratings (n = 1,000) in which k is the one planted"""
    tables = [rated(draw(rng, 1000, pattern((16,), 0.8))) for _ in range(60)]
    kinds = "pearson", "spearman", "polychoric"
    shares = [np.mean([analyze(t, correlation=kind).k == 1 for t in tables]) for kind in kinds]
    show(kinds, [percent(share, 0) for share in shares])
    return shares[-1] >= 0.9


def gaps(rng):
    """Points of variance kept, above what the complete table gives; 30 tables a line"""

    def at_random(rows):
        return with_gaps(rng, rows, 0.3)

    def where_first_is_high(rows):
        lost = (rng.random(rows.shape) < 0.6) & (rows[:, :1] > 0) & (np.arange(12) > 0)
        return np.where(lost, np.nan, rows)

    lines, met = [], True
    for name, lose, n, loadings in (
        ("30 % at random", at_random, 50, DISTINCT),
        ("30 % at random", at_random, 200, DISTINCT),
        ("30 % at random", at_random, 1000, DISTINCT),
        ("30 % at random", at_random, 40, pattern((100, 80, 40), 0.8)),
        ("where one variable is high", where_first_is_high, 500, DISTINCT),
    ):
        errors = []
        for _ in range(30):
            rows = draw(rng, n, loadings)
            gappy = lose(rows)
            analysis = analyze(gappy, k=3, missing="impute")
            by_means = np.where(np.isnan(gappy), np.nanmean(gappy, axis=0), gappy)
            whole, *others = (
                decompose(Moments.of(table)).cumulative[2]
                for table in (rows, by_means, analysis.rows.values)
            )
            errors.append(100 * (np.array([*others, analysis.fit.cumulative[2]]) - whole))
        mean = np.mean(errors, axis=0)
        lines.append([name, f"{n:,} × {len(loadings)}", *(f"{error:+z.1f}" for error in mean)])
        met &= abs(mean[-1]) <= 1.5
    show(["Gaps", "Size", "Column means", "Fills taken as observed", "pcareport"], *lines)
    return met


def inside(limits, estimate, truth):
    """Whether each interval holds the true value, once the components are matched."""
    pairs = match(truth, estimate)
    signed = limits[:, :, [pair.other for pair in pairs]] * np.sign([p.congruence for p in pairs])
    return (signed.min(axis=0) <= truth) & (truth <= signed.max(axis=0))


def coverage(rng):
    """Share of 95 % intervals that hold the true value; 100 tables a line"""

    def weighted(rows):
        return pd.DataFrame(rows).add_prefix("v").assign(w=rng.lognormal(0, 0.7, len(rows)))

    lines, met = [], True
    for name, n, prepare, options in (
        ("normal", 30, np.asarray, {}),
        ("normal", 200, np.asarray, {}),
        ("normal", 10_000, np.asarray, {}),
        ("skewed", 200, skew, {}),
        ("30 % of cells missing", 200, lambda rows: with_gaps(rng, rows, 0.3), {}),
        ("uneven weights", 200, weighted, {"weight": "w"}),
        ("daily, persistence 0.7", 400, partial(in_time, persistence=0.7), {}),
        ("ratings, polychoric", 400, rated, {"correlation": "polychoric"}),
    ):
        truth, ratios, loadings = population(DISTINCT, skewed=prepare is skew), [], []
        for _ in range(100):
            analysis = analyze(prepare(draw(rng, n, DISTINCT)), k=3, **options)
            low, high = analysis.stability.ratios
            ratios.append((low <= truth.ratios[:3]) & (truth.ratios[:3] <= high))
            limits = analysis.stability.correlations
            loadings.append(inside(limits, analysis.fit.loadings(3), truth.loadings(3)))
        shares = np.mean(ratios), np.mean(loadings)
        lines.append([name, f"{n:,}", *map(percent, shares)])
        met &= min(shares) >= 0.9
    show(["Data", "n", "Ratios", "Loadings"], *lines)
    return met


def rotated(rng):
    """Intervals of the loadings of three nearly equal components (n = 250); 100 tables a line"""
    lines, met = [], True
    for method, between in ((None, 0), ("varimax", 0), ("promax", 0.3), ("oblimin", 0.3)):
        truth, held, widths = population(CLOSE, between).loadings(3), [], []
        for _ in range(100):
            analysis = analyze(draw(rng, 250, CLOSE, between), k=3, rotate=method)
            if method:
                limits = analysis.stability.rotated
                held.append(
                    inside(limits, analysis.rotation.loadings, rotate(truth, method).loadings)
                )
            else:
                limits = analysis.stability.correlations
                held.append(inside(limits, analysis.fit.loadings(3), truth))
            widths.append(np.diff(limits, axis=0))
        lines.append([method or "none", percent(np.mean(held)), f"{np.mean(widths):.2f}"])
        met &= np.mean(held) >= 0.9
    show(["Rotation", "Coverage", "Mean width"], *lines)
    return met


def outliers(rng):
    """Share of clean rows flagged (12 variables, about 8,000 rows a cell), and of slips caught"""

    def flagged(rows):
        screen = fit_screen(rows, chosen(rows).k, "standard")
        return screen.excess(screen.distances(rows)).max(axis=1) > 1

    def shop_sizes(rows):
        return np.exp(rng.normal(5, 1, (len(rows), 1)) + 0.3 * rows)

    kinds = {
        "normal": np.asarray,
        "skewed": skew,
        "sizes of shops": shop_sizes,
        "exponential": lambda rows: stats.expon.ppf(stats.norm.cdf(rows)),
        "counts": lambda rows: rng.poisson(np.exp(1 + rows)).astype(float),
    }
    sizes, lines, met = (20, 50, 200, 2000), [], True
    for name, shape in kinds.items():
        shares = [
            np.mean([flagged(shape(draw(rng, n, CLOSE, 0.2))) for _ in range(8000 // n)])
            for n in sizes
        ]
        lines.append([name, *map(percent, shares)])
        met &= max(shares) <= 0.02
    show(["Data", *(f"n = {n:,}" for n in sizes)], *lines)
    caught = []
    for factor in (0.1, 10):
        slip = np.where(np.arange(1200).reshape(100, 12) == 0, factor, 1)
        tables = (shop_sizes(draw(rng, 100, CLOSE, 0.2)) * slip for _ in range(200))
        caught.append(np.mean([flagged(table)[0] for table in tables]))
    show(["One value ten times too small", "Ten times too large"], [*map(percent, caught)])
    return met and min(caught) >= 0.75


def groups(rng):
    """Share of 1,000 tables in which groups with equal means are said to differ (3 components)"""
    lines, met = [], True
    for name, sizes, sds in (
        ("3 of 30, alike", [30] * 3, [1] * 3),
        ("10, 30 and 100, with SDs of 3, 1.5 and 1", [10, 30, 100], [3, 1.5, 1]),
        ("4 of 3", [3] * 4, [1] * 4),
        ("47 of 5", [5] * 47, [1] * 47),
    ):
        codes, found = np.repeat(range(len(sizes)), sizes), []
        for _ in range(1000):
            scores = rng.normal(size=(len(codes), 3)) * np.take(sds, codes)[:, None]
            plain = stats.f_oneway(*np.split(scores, np.cumsum(sizes)[:-1])).pvalue
            found.append([plain.min() < 0.05 / 3, compare_groups(scores, codes).differ])
        lines.append([name, *map(percent, shares := np.mean(found, axis=0))])
        met &= shares[1] <= 0.07
    show(["Groups", "Ordinary ANOVAs, Bonferroni", "pcareport"], *lines)
    return met


def main():
    studies = (retention, answers, noise, ratings, gaps, coverage, rotated, outliers, groups)
    by_name = {study.__name__: study for study in studies}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=", ".join(by_name))
    parser.add_argument("--answers", help="the table bfi of R's psych, as CSV")
    arguments = parser.parse_args()
    if unknown := set(arguments.studies) - set(by_name):
        parser.error(f"no study is called {unknown.pop()}")
    missed = []
    for name in arguments.studies or by_name:
        study, rng = by_name[name], np.random.default_rng(1)
        print(f"## {name}: {study.__doc__}\n")
        if study is answers and not arguments.answers:
            print("Skipped: it needs --answers.\n")
        elif not (answers(rng, arguments.answers) if study is answers else study(rng)):
            missed.append(name)
    sys.exit(f"Targets missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
