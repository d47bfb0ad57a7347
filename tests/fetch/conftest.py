from contextlib import ExitStack, closing
from ipaddress import ip_network

import pytest

from monitor.config.settings import Config
from monitor.fetch.fetcher import Fetcher
from tests.support.fetching import Clock


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def make_fetcher(tmp_path, clock):
    with ExitStack() as stack:

        def make(hosts=None, stopping=None, **settings):
            return stack.enter_context(closing(Fetcher(Config(tmp_path, **settings), hosts, clock, stopping)))

        yield make


@pytest.fixture
def fetcher(make_fetcher):
    return make_fetcher()


@pytest.fixture
def roaming(make_fetcher):
    """May follow a link from one test server to another."""
    return make_fetcher(allow_private=(ip_network("127.0.0.0/8"),))
