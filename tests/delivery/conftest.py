import pytest

from tests.support.alerts import Office


@pytest.fixture
def office(tmp_path):
    """`office(channel, ...)` opens an installation. All that one test opens share a database."""
    opened = []

    def start(*channels, **options):
        opened.append(Office(tmp_path, *channels, **options))
        return opened[-1]

    yield start
    for one in opened:
        one.runtime.close()


@pytest.fixture
def hook(serve):
    return serve(lambda seen: "")
