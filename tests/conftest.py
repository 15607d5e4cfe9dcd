import pytest
from hypothesis import settings

from onword import Predictor

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.register_profile("fuzz", deadline=None, max_examples=2000, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real user's memory."""
    monkeypatch.setenv("ONWORD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def predictor(tmp_path_factory):
    """Shared, so only for tests that leave its desk alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONWORD_HOME", str(tmp_path_factory.mktemp("home")))
        return Predictor(device="cpu")
