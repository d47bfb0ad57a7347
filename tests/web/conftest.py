import pytest

from tests.support.dashboard import Desk


@pytest.fixture
def open_desk(serve, tmp_path):
    """Takes the keys of `web`."""
    opened = []

    def start(**web):
        opened.append(Desk(serve, tmp_path / "data", **web))
        return opened[-1]

    yield start
    for desk in opened:
        desk.close()


@pytest.fixture
def desk(open_desk):
    return open_desk()
