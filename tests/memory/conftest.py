import pytest

from onword import Predictor
from onword.memory.store import Store


@pytest.fixture
def store(home):
    return Store(home, print)


@pytest.fixture
def writer(model):
    return Predictor(model, "cpu", memory=True)
