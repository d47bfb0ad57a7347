import sqlite3
from contextlib import closing

import pytest

from jobs.check import check_site
from jobs.cli.backup import backup
from jobs.daemon.control import CLAIM
from jobs.runtime import Runtime
from monitor.errors import ConfigError, MonitorError, StorageError
from monitor.store import outbox, search
from tests.support.servers import program


def check(config):
    """What is owed after a check."""
    with Runtime(config) as runtime:
        check_site(runtime, config.sites[0])
        with runtime.database.read() as connection:
            return [one.event for one in outbox.owed(connection, "hook", 9)]


@pytest.fixture
def saved(home, tmp_path):
    check(home.configure("first"))
    backup(tmp_path / "copy", home.path)
    return tmp_path / "copy"


def test_a_backup_taken_during_a_write_restores_what_was_committed(any_home, tmp_path):
    config = any_home.configure("first")
    if config.database:
        program("pg_dump")
    check(config)
    any_home.publish("first")
    (owed,) = check(config)
    with Runtime(config) as runtime, runtime.database.write() as connection:
        outbox.mark_sent(connection, tuple(outbox.owed(connection, "hook", 9)), runtime.now())
        taken = any_home.run("backup", tmp_path)
    assert taken.returncode == 0, taken.stderr
    (copy,) = tmp_path.glob("monitor-*")
    assert copy.stat().st_mode & 0o777 == 0o600
    any_home.publish("first")
    (later,) = check(config)

    with pytest.raises(ConfigError, match="--force"):
        backup(copy, any_home.path, restore=True)
    backup(copy, any_home.path, restore=True, force=True)
    assert [event.id for event in check(config)] == [owed.id, later.id]
    with Runtime(config) as runtime, runtime.database.read() as connection:
        assert len(search.search(connection, "about")) == 2


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"rubbish" * 999)])
def test_a_lost_or_damaged_database_is_restored(home, saved, damage):
    damage(home.folder / "data/monitor.db")
    backup(saved, home.path, restore=True, force=True)
    url = home.publish("first")
    assert [event.url for event in check(home.configure("first"))] == [url]


def from_the_future(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda path: path.write_text("notes"), "not a backup"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "malformed|damaged"),
        (from_the_future, "newer version"),
    ],
)
def test_a_bad_backup_changes_nothing(home, saved, damage, complaint):
    before = (home.folder / "data/monitor.db").read_bytes()
    damage(saved)
    with pytest.raises(MonitorError, match=complaint):
        backup(saved, home.path, restore=True, force=True)
    assert (home.folder / "data/monitor.db").read_bytes() == before


def test_nothing_is_restored_under_a_running_daemon(home, saved):
    with Runtime(home.configure("first")) as runtime, runtime.database.claim(CLAIM):
        refused = home.run("backup", "--restore", "--force", saved)
    assert refused.returncode == 1 and "Stop it" in refused.stderr


def test_a_backup_replaces_nothing_by_accident(home, saved):
    with pytest.raises(ConfigError, match="exists"):
        backup(saved, home.path)
    with pytest.raises(ConfigError, match="the database itself"):
        backup(home.folder / "data/monitor.db", home.path, force=True)
    with pytest.raises(StorageError, match="No such file"):
        backup(home.folder / "missing/copy", home.path)


def test_a_backup_of_nothing_creates_no_database(home):
    home.configure("first")
    with pytest.raises(StorageError, match="nothing to back up"):
        backup(home.folder, home.path)
    assert not (home.folder / "data").exists()
