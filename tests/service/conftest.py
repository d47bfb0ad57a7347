import pytest

from tests.support.service import Home


@pytest.fixture
def home(tmp_path, serve):
    return Home(tmp_path, serve)


@pytest.fixture
def any_home(tmp_path, serve, database_url):
    """Once for each kind of database."""
    return Home(tmp_path, serve, database_url)
