from types import SimpleNamespace

import pytest

from untranslate import Detector


@pytest.fixture(scope="session")
def detector():
    return Detector()


@pytest.fixture(scope="session")
def says(detector):
    """Two sentences that the bundled detector is sure of."""
    original = "We need to get this right for our constituents, and frankly we have not done so."
    translated = (
        "Ladies and gentlemen, it is, in fact, necessary to take into account the situation in this respect."
    )
    assert detector.score(original) < 0.2 and detector.score(translated) > 0.8
    return SimpleNamespace(original=original, translated=translated)
