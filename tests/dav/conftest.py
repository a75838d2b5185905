import httpx2
import pytest

from clawvault.dav.server import serving


@pytest.fixture
def password():
    return "a-long-password"


@pytest.fixture
def address(vault, password):
    with serving(vault, "127.0.0.1", 0, password) as served:
        yield served


@pytest.fixture
def dav(address, password):
    """A client that is signed in, and works in the vault's folder."""
    with httpx2.Client(base_url=f"{address}/vault/", auth=("phone", password), trust_env=False) as client:
        yield client
