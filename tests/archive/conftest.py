import pytest

from tests.support.campus import Campus, Installation


@pytest.fixture
def campus(serve):
    return Campus(serve)


@pytest.fixture
def crawler(campus, tmp_path):
    return Installation(tmp_path / "crawler", campus.url + "/", 'watch = "site"')
