"""Seeded simulations behind the figures in docs/method.md.

OPENBLAS_NUM_THREADS=1 python benchmarks/accuracy.py [STUDY]...

Prints Markdown tables, and exits 1 if a target is missed.
"""

import itertools
import sys

import numpy as np
import pandas as pd
from scipy.linalg import orthogonal_procrustes

import pcareport
from pcareport.stats.matching import match
from pcareport.stats.moments import Moments
from pcareport.stats.noise import noise_eigenvalues
from pcareport.stats.outliers import fit_screen
from pcareport.stats.pca import decompose
from pcareport.stats.retention import retain
from pcareport.stats.stability import assess_stability


def pattern(sizes, strengths):
    """Variables × factors: `sizes[f]` variables load on factor f alone."""
    return np.repeat(np.eye(len(sizes)) * strengths, sizes, axis=0)


def draw(rng, n, loadings, between=0.0, skewed=False):
    """Rows from a factor model. Skewed rows are log-normal, with a skewness of 2.3."""
    p, k = loadings.shape
    factors = rng.normal(size=(n, k)) @ np.linalg.cholesky(between + (1 - between) * np.eye(k)).T
    rows = factors @ loadings.T + rng.normal(size=(n, p)) * np.sqrt(1 - (loadings**2).sum(axis=1))
    return np.exp(0.6 * rows) if skewed else rows


def population(loadings, skewed=False):
    """The components that an endless sample would have."""
    correlation = loadings @ loadings.T
    np.fill_diagonal(correlation, 1)
    if skewed:
        correlation = np.expm1(0.36 * correlation) / np.expm1(0.36)
    return decompose(Moments(10**9, np.zeros(len(loadings)), correlation))


def aligned(estimate, truth):
    """For each true component, the estimated one that matches it, and its sign."""
    pairs = match(truth, estimate)
    return [pair.other for pair in pairs], np.sign([pair.congruence for pair in pairs])


def chosen_k(rows):
    return retain(decompose(Moments.of(rows)).eigenvalues, noise_eigenvalues(*rows.shape))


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
        chosen = chosen_k(draw(rng, n, np.vstack([loadings, np.zeros((strays, k))]), between))
        elbow, cumulative, kaiser, parallel = chosen.votes.values()
        median = np.median([elbow, cumulative, kaiser])
        found.append(np.equal([cumulative, median, kaiser, elbow, max(parallel, 1), chosen.k], k))
    shares = np.mean(found, axis=0)
    header = "Cumulative 80 %", "Median of the three", "Kaiser", "Elbow", "Parallel alone", "`auto`"
    show(header, [percent(share) for share in shares])
    return shares[-1] >= 0.78


def imputation(rng):
    """Root mean square error of the loadings, turned onto the planted ones; 40 tables a line"""
    loadings = pattern((6, 4, 2), (0.85, 0.8, 0.75))
    truth = population(loadings).loadings(3)

    def error(rows, **options):
        estimate = pcareport.analyze(rows, k=3, **options).loadings.to_numpy()
        turn = orthogonal_procrustes(estimate, truth)[0]
        return np.sqrt(np.mean((estimate @ turn - truth) ** 2))

    lines, met = [], True
    for n, share in itertools.product((200, 1000), (0.1, 0.3)):
        errors = []
        for _ in range(40):
            rows = draw(rng, n, loadings)
            gappy = np.where(rng.random(rows.shape) < share, np.nan, rows)
            by_means = np.where(np.isnan(gappy), np.nanmean(gappy, axis=0), gappy)
            errors.append([error(rows), error(gappy, missing="impute"), error(by_means)])
        whole, imputed, means = np.mean(errors, axis=0)
        lines.append([f"{n:,}", percent(share, 0), *(f"{e:.3f}" for e in (whole, imputed, means))])
        met &= imputed < means
    show(["n", "Cells missing", "No gaps", "`--missing impute`", "Column means"], *lines)
    return met


def coverage(rng):
    """Share of 95 % intervals that hold the true value (12 variables, three components)"""
    distinct, close = pattern((6, 4, 2), (0.85, 0.8, 0.75)), pattern((4, 4, 4), (0.8, 0.78, 0.76))
    lines, met = [], True
    for name, loadings, n, tables in (
        ("normal", distinct, 30, 300),
        ("normal", distinct, 100, 300),
        ("normal", distinct, 500, 300),
        ("normal", distinct, 10_000, 300),
        ("skewed", distinct, 100, 300),
        ("skewed", distinct, 500, 300),
        ("nearly equal components", close, 250, 300),
    ):
        truth = population(loadings, name == "skewed")
        ratios, correlations = [], []
        for _ in range(tables):
            rows = draw(rng, n, loadings, skewed=name == "skewed")
            moments = Moments.of(rows)
            fit = decompose(moments)
            limits = assess_stability(rows, moments, fit, "standard", 3, None)
            low, high = limits.ratios
            ratios.append((low <= truth.ratios[:3]) & (truth.ratios[:3] <= high))
            order, signs = aligned(fit.loadings(3), truth.loadings(3))
            low, high = np.sort(limits.correlations[:, :, order] * signs, axis=0)
            correlations.append((low <= truth.loadings(3)) & (truth.loadings(3) <= high))
        shares = np.mean(ratios), np.mean(correlations)
        lines.append([name, f"{n:,}", *map(percent, shares)])
        met &= name != "normal" or all(0.92 <= share <= 0.98 for share in shares)
    show(["Data", "n", "Ratios", "Loadings"], *lines)
    return met


def outliers(rng):
    """Share of clean rows flagged as unusual (three factors; about 20,000 rows a cell)"""
    sizes, lines, met = (15, 30, 100, 1000, 10_000), [], True
    for name, p in (("normal", 6), ("normal", 12), ("normal", 60), ("skewed", 12)):
        shares = []
        for n in sizes:
            flagged = []
            for _ in range(min(400, max(4, 20_000 // n))):
                rows = draw(rng, n, pattern([p // 3] * 3, (0.85, 0.8, 0.7)), 0.2, name == "skewed")
                screen = fit_screen(rows, chosen_k(rows).k, "standard")
                flagged.append(screen.excess(screen.distances(rows)).max(axis=1) > 1)
            shares.append(np.mean(flagged))
        lines.append([name, p, *map(percent, shares)])
        met &= name != "normal" or max(shares) <= 0.02
    show(["Data", "Variables", *(f"n = {n:,}" for n in sizes)], *lines)
    return met


def change(rng):
    """Verdicts of analyze(baseline=...) (12 variables, three factors of nearly equal size)"""
    steady = pattern((4, 4, 4), (0.8, 0.78, 0.76))
    moved = np.vstack([steady[4], steady[1:]])  # the first variable joins the second factor
    names = [f"v{at}" for at in range(12)]

    def month(n, loadings, skewed, baseline=None):
        table = pd.DataFrame(draw(rng, n, loadings, skewed=skewed), columns=names)
        return pcareport.analyze(table, baseline=baseline)

    lines, met = [], True
    for name, n, trials in (
        ("normal", 50, 200),
        ("normal", 250, 200),
        ("normal", 100_000, 20),
        ("skewed", 50, 200),
        ("skewed", 250, 200),
    ):
        verdicts, skewed = [], name == "skewed"
        for _ in range(trials):
            baseline = month(n, steady, skewed)
            same, other = (month(n, now, skewed, baseline).comparison for now in (steady, moved))
            named = other.moved[:1] == ("v0",)
            verdicts.append([same.changed, other.changed, named, bool(same.shifted)])
        shares = np.mean(verdicts, axis=0)
        lines.append([name, f"{n:,}", trials, *map(percent, shares)])
        met &= max(shares[0], shares[3]) <= 0.05 and (n < 250 or shares[1] >= 0.95)
    header = "False alarms", "Move detected", "Variable named first", "False level shifts"
    show(["Data", "n", "Trials", *header], *lines)
    return met


STUDIES = {study.__name__: study for study in (retention, imputation, coverage, outliers, change)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(STUDIES):
        sys.exit(f"No study is called {unknown.pop()}. Choose from: {', '.join(STUDIES)}")
    missed = []
    for name in sys.argv[1:] or STUDIES:
        print(f"## {name}: {STUDIES[name].__doc__}\n")
        if not STUDIES[name](np.random.default_rng(1)):
            missed.append(name)
    sys.exit(f"Targets missed: {', '.join(missed)}" if missed else 0)
