import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pcareport.stats import canonical_sample
from pcareport.stats.matching import match, signs_following
from pcareport.stats.moments import Moments
from pcareport.stats.pca import decompose

scales = st.sampled_from(["standard", "none", "sklearn"])


@st.composite
def tables(draw):
    """Tall, square and wide."""
    n, p = draw(st.integers(3, 25)), draw(st.integers(2, 25))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    return rng.normal(size=(n, p)) * rng.uniform(0.5, 5, p) + rng.normal(size=(n, 1))


def fitted(rows, scale="standard"):
    return decompose(Moments.of(rows), scale)


@given(tables(), scales)
def test_agrees_with_scikit_learn(rows, scale):
    scaled = {
        "standard": rows / rows.std(axis=0, ddof=1),
        "none": rows,
        "sklearn": StandardScaler().fit_transform(rows),
    }[scale]
    count = min(len(rows) - 1, rows.shape[1])
    theirs, fit = PCA(count, svd_solver="full").fit(scaled), fitted(rows, scale)
    assert np.allclose(fit.eigenvalues, theirs.explained_variance_)
    assert np.allclose(abs(fit.scores(rows, count)), abs(theirs.transform(scaled)), atol=1e-6)
    assert np.allclose(fit.vectors.max(axis=0), abs(fit.vectors).max(axis=0))


@given(tables(), scales, st.randoms())
def test_row_order_changes_nothing(rows, scale, random):
    shuffled = rows[random.sample(range(len(rows)), len(rows))]
    assert np.allclose(fitted(rows, scale).vectors, fitted(shuffled, scale).vectors, atol=1e-6)
    assert np.array_equal(canonical_sample(rows, 8), canonical_sample(shuffled, 8))


def test_the_sample_tells_a_gap_from_the_lowest_value():
    rows = np.array([[np.nan, 1], [0, 1], [5, 2], [7, 0]])
    assert np.array_equal(canonical_sample(rows, 9), canonical_sample(rows[::-1], 9), True)


@given(tables(), st.sets(st.integers(1, 24)), st.booleans())
def test_moments_merge_in_any_split(rows, cuts, backwards):
    parts = [Moments.of(part) for part in np.split(rows, sorted(cuts)) if len(part)]
    first, *rest = parts[::-1] if backwards else parts
    merged = sum(rest, first)
    assert merged.n == len(rows)
    assert np.allclose(merged.mean, rows.mean(axis=0))
    assert np.allclose(merged.scatter / (len(rows) - 1), np.cov(rows.T))
    assert np.allclose(decompose(merged).eigenvalues, fitted(rows).eigenvalues)


@given(tables())
def test_moments_can_be_taken_away(rows):
    rest = Moments.of(rows) - Moments.of(rows[2:])
    assert np.allclose(rest.scatter, np.cov(rows[:2].T))


@given(tables(), st.integers(0, 12), st.integers(-60, 60))
def test_offsets_and_units_change_nothing(rows, offset, unit):
    rows = np.round(rows * 1024) / 1024  # so that adding the offset is exact
    units = 10.0 ** np.linspace(0, unit, rows.shape[1])
    for changed in (rows + 10.0**offset, rows * units):
        assert np.allclose(fitted(changed).eigenvalues, fitted(rows).eigenvalues)


def test_a_constant_has_exactly_no_spread():
    assert not Moments.of(np.full((7, 2), 0.1)).sd.any()


def test_a_wide_table_never_forms_the_square_matrix():
    rows = np.random.default_rng(0).normal(size=(6, 3000))
    assert (Moments.of(rows[:3]) + Moments.of(rows[3:])).spread.shape == (7, 3000)


def test_small_eigenvalues_survive_very_different_units():
    rows = np.random.default_rng(0).normal(size=(50, 3)) * [1e9, 1, 1e-3]
    expected = np.linalg.svd(rows - rows.mean(axis=0), compute_uv=False) ** 2 / 49
    assert fitted(rows, "none").eigenvalues == pytest.approx(expected, rel=1e-6)


def test_matching_undoes_swaps_and_flips():
    own = np.linalg.qr(np.random.default_rng(0).normal(size=(6, 3)))[0]
    other = own[:, [2, 0, 1]] * [3, -1, 1]
    assert [pair.other for pair in match(own, other)] == [1, 2, 0]
    assert signs_following(match(own, other), 3).tolist() == [-1, 1, 1]
