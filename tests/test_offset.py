import numpy as np
import pytest

from askew.metrics.offset import rivals


@pytest.mark.parametrize("offset", [-3, 0, 0.25, 4, 8.5, 60])
def test_the_two_rivals_give_the_answers_of_the_whole_scores(offset):
    random = np.random.default_rng(0)
    scores = random.normal(0, 6, (5000, 50)).astype(np.float32)
    fully_seen = random.permutation(50)[:30]
    shifted = scores + offset * ~np.isin(np.arange(50), fully_seen)
    assert np.array_equal(rivals(scores, fully_seen).answers(offset), shifted.argmax(axis=1))
