import pytest

from tests.ledger.diary import Diary


@pytest.fixture
def diary(vault, now):
    """Its first day is Tuesday, 5 January 2027."""
    made = Diary(vault.root, now)
    yield made
    made.vault.close()
