import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from pcareport.stats.clusters import cost, k_means, nearest, refined, silhouette
from pcareport.stats.valleys import single_clouds, valley_depths


@pytest.mark.parametrize("count", [2, 3, 5])
@pytest.mark.parametrize("weighted", [False, True])
def test_k_means_is_as_good_as_scikit_learn(count, weighted):
    rng = np.random.default_rng(count)
    points = rng.exponential(size=(80, 3))
    weights = rng.uniform(0.2, 5, 80) if weighted else np.ones(80)
    theirs = KMeans(count, n_init=30, random_state=0).fit(points, sample_weight=weights)
    centres = refined(points, k_means(points, count, weights), weights)
    assert cost(points, theirs.cluster_centers_, weights) == pytest.approx(theirs.inertia_)
    assert cost(points, centres, weights) <= theirs.inertia_ * 1.001


def test_the_silhouette_is_that_of_scikit_learn_with_a_cluster_of_one_too():
    points = np.vstack([np.random.default_rng(0).normal(size=(60, 2)), [30, 30]])
    centres = k_means(points, 4, np.ones(61))
    codes = nearest(points, centres)
    assert np.bincount(codes).min() == 1
    assert silhouette(points, centres, np.ones(61)) == pytest.approx(
        silhouette_score(points, codes)
    )


def test_a_valley_is_measured_against_the_lower_peak():
    line = np.repeat([0.0, 5, 10], [40, 2, 12])[None, :, None]
    by_hand = np.sqrt(2 * (12 * np.log(12 / 7) + 2 * np.log(2 / 7)))
    assert valley_depths(line, np.array([[[0.0], [10]]])) == pytest.approx([by_hand])


def test_single_clouds_keep_the_margins_and_correlations_of_ticks():
    rng = np.random.default_rng(0)
    latent = 0.9 * rng.normal(size=(400, 1)) + 0.44 * rng.normal(size=(400, 4))
    ticks = (latent > [-0.8, 0, 0.3, 0.9]).astype(float)
    drawn = single_clouds(ticks, 50).reshape(-1, 4)
    assert (drawn > 0).mean(axis=0) == pytest.approx(ticks.mean(axis=0), abs=0.01)
    assert np.corrcoef(drawn.T) == pytest.approx(np.corrcoef(ticks.T), abs=0.03)
