import pytest

from clawvault import Vault
from clawvault.brain import DigitalBrain, load_embedding_model


@pytest.fixture
def brain(vault, now, model):
    with DigitalBrain(Vault(vault.root, now=now), load_embedding_model()[0]) as opened:
        yield opened
