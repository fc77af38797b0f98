import pytest
from page_client import serving


@pytest.fixture(scope="session")
def server():
    with serving() as running:
        yield running
