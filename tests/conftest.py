import os

import pytest
from hypothesis import settings

from onword import Predictor
from onword.network import conversion
from support import Wire

os.environ["OMP_NUM_THREADS"] = "1"  # on a busy machine, torch's threads would mostly wait for each other
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.register_profile("fuzz", deadline=None, max_examples=2000, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real user's memory or models."""
    monkeypatch.setenv("ONWORD_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("ONWORD_MODELS", str(tmp_path / "models"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    import tiny_model

    return tiny_model.build(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def published_model(tmp_path_factory):
    import tiny_transformer

    return tiny_transformer.build(tmp_path_factory.mktemp("published") / "tiny")


@pytest.fixture(scope="session")
def large_model(published_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    conversion.convert(published_model, "tiny", folder)
    return folder


@pytest.fixture(autouse=True)
def servers_use_the_tiny_model(request, monkeypatch):
    monkeypatch.setattr(Wire, "default_model", staticmethod(lambda: request.getfixturevalue("model")))


def shared_predictor(model, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONWORD_HOME", str(tmp_path_factory.mktemp("home")))
        return Predictor(model, "cpu")


@pytest.fixture(scope="session")
def predictor(model, tmp_path_factory):
    """With the tiny model. It is shared, so it is only for tests that leave its desk alone."""
    return shared_predictor(model, tmp_path_factory)


@pytest.fixture(scope="session")
def english(tmp_path_factory):
    """With the bundled model, for the tests that are about that."""
    return shared_predictor(None, tmp_path_factory)
