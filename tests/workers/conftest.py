from contextlib import closing

import pytest
import redis

from tests.support.cluster import Cluster


@pytest.fixture
def store(redis_server):
    """A client of the tests' Redis, which starts empty."""
    with redis.Redis.from_url(redis_server.url) as client:
        client.flushall()
        yield client


@pytest.fixture
def cluster(tmp_path, serve, postgres, redis_server, store):
    with closing(Cluster(tmp_path, serve, postgres.new_database(), redis_server.url)) as made:
        yield made
