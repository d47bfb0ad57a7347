import pytest

from tests.support.notices import Board, Watcher


@pytest.fixture
def board(serve):
    return Board(serve)


@pytest.fixture
def watcher(board, tmp_path):
    made = Watcher(board, tmp_path / "data")
    with made.runtime:
        yield made


@pytest.fixture
def watching(watcher, board):
    """After the first check."""
    assert watcher.check() == []
    board.asked()
    return watcher
