"""The worked examples, and agreement with R 4.2."""

import json

import numpy as np
import pytest

from pcareport import analyze


@pytest.fixture(params=["iris", "wine", "covariance47"])
def reference(request, data):
    table = data / "reference" / f"{request.param}.csv"
    return table, json.loads(table.with_suffix(".json").read_text("utf-8"))


def digits(values, places):
    return np.round(np.asarray(values), places).tolist()


def test_iris(data):
    iris = analyze(data / "reference/iris.csv")
    assert digits(iris.eigenvalues, 4) == [2.9185, 0.9140, 0.1468, 0.0207]
    assert digits(100 * iris.ratios, 2) == [72.96, 22.85, 3.67, 0.52]
    assert iris.criteria == {"elbow": 2, "cumulative": 2, "kaiser": 1, "parallel": 1}
    assert iris.k == 2


def test_iris_as_scikit_learn(data):
    iris = analyze(data / "reference/iris.csv", scale="sklearn")
    assert digits(iris.eigenvalues, 4) == [2.9381, 0.9202, 0.1477, 0.0209]
    assert digits(iris.loadings.PC1, 3) == [0.893, -0.462, 0.995, 0.968]
    assert digits(iris.loadings.PC2, 3) == [0.362, 0.886, 0.023, 0.064]
    assert digits(iris.scores[:2], 3) == [[-2.265, 0.480], [-2.081, -0.674]]


def test_covariance(data):
    result = analyze(data / "reference/covariance47.csv", scale="none")
    assert digits(result.eigenvalues[:4], 6) == [312.517713, 100.764478, 65.603086, 53.540516]
    assert digits(100 * result.cumulative[:4], 2) == [50.79, 67.17, 77.83, 86.53]
    assert result.criteria == {"elbow": 2, "cumulative": 4, "kaiser": 3, "parallel": None}
    assert result.k == 4
    assert np.allclose(result.scores.cov(), np.diag(result.eigenvalues[:4]))


@pytest.mark.parametrize("scale", ["standard", "none"])
def test_prcomp(reference, scale):
    table, r = reference
    result = analyze(table, scale=scale, k=len(r[scale]["loadings"][0]))
    assert (result.n, result.variables) == (r["n"], r["variables"])
    assert np.allclose(result.eigenvalues, r[scale]["eigenvalues"], rtol=1e-9)
    assert np.allclose(result.loadings, r[scale]["loadings"], rtol=0, atol=1e-7)
    assert np.allclose(result.scores[:5], r[scale]["first_scores"], rtol=0, atol=1e-7)


def test_kmo_bartlett_and_varimax(reference):
    table, r = reference
    result = analyze(table, k=r["varimax"]["k"], rotate="varimax")
    assert result.kmo == pytest.approx(r["kmo"])
    assert result.adequacy.msa == pytest.approx(r["msa"])
    assert result.bartlett == pytest.approx(r["bartlett"], rel=1e-6, abs=0)
    assert np.allclose(result.rotated_loadings, r["varimax"]["loadings"], rtol=0, atol=1e-5)
    assert np.allclose(result.rotated_scores.cov(), np.eye(result.k))


def test_promax(data):
    # promax(varimax(loadings, eps = 1e-14)$loadings), with each largest loading made positive.
    pattern = [
        [-0.04257, 0.87917, -0.12086],
        [-0.51823, 0.18789, 0.24737],
        [0.27028, 0.16666, 0.90139],
        [-0.07623, -0.41167, 0.82034],
        [0.24384, 0.44183, 0.23958],
        [0.84774, 0.19238, 0.11851],
        [0.93408, 0.10052, 0.09342],
        [-0.49247, -0.16516, 0.29176],
        [0.69963, 0.11835, 0.13170],
        [-0.47679, 0.81609, 0.03621],
        [0.75373, -0.33085, -0.05904],
        [0.91638, -0.16591, 0.06572],
        [0.33854, 0.72391, -0.09375],
    ]
    phi = [[1, 0.18961, -0.31386], [0.18961, 1, 0.13004], [-0.31386, 0.13004, 1]]
    wine = analyze(data / "reference/wine.csv", rotate="promax")
    assert np.allclose(wine.rotated_loadings, pattern, atol=2e-5)
    assert np.allclose(wine.rotation.correlations, phi, atol=2e-5)
    assert np.allclose(wine.rotated_scores.cov(), phi, atol=2e-5)
    assert wine.rotation.sums_of_squares.sum() == pytest.approx(wine.eigenvalues[:3].sum())
    rebuilt = wine.rotated_scores @ wine.rotated_loadings.T
    assert np.allclose(rebuilt, wine.scores @ wine.eigenvectors.T)
