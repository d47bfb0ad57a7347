"""The real process, under a stand-in for systemd."""

import resource
import signal
import threading

from jobs.daemon.control import ask_to_reload
from tests.support.servers import wait_until
from tests.support.service import Supervised


def test_it_gets_ready_alerts_reloads_and_stops(home):
    home.configure("first", every="1s")
    with Supervised(home, WATCHDOG_USEC="1000000") as daemon:
        wait_until(lambda: {"READY=1", "WATCHDOG=1", "STATUS=Watching 1 site"} <= set(daemon.notices), 60)
        wait_until(lambda: home.visits("first") >= 2)
        home.configure("second", every="1s", top="concurrency = 3")
        daemon.process.send_signal(signal.SIGHUP)
        wait_until(lambda: home.visits("second") >= 2)
        visits_of_removed = home.visits("first")

        home.path.write_text("broken =")
        daemon.process.send_signal(signal.SIGHUP)
        wait_until(lambda: "<3>The config was not reloaded" in daemon.log)
        url = home.publish("second")
        wait_until(home.received)

        daemon.process.terminate()
        assert daemon.process.wait(30) == 0
        assert (home.received(), home.visits("first")) == ([url], visits_of_removed)
        assert "<4>A change to `concurrency` takes a restart" in daemon.log
        assert all(line.startswith(("<3>", "<4>", "<6>", "<7>")) for line in daemon.log.splitlines())
        wait_until(lambda: "STOPPING=1" in daemon.notices)


def test_a_second_daemon_stands_by_and_takes_over(any_home):
    config = any_home.configure("first", every="1s")
    with Supervised(any_home) as first:
        wait_until(lambda: any_home.visits("first") >= 2, 60)
        with Supervised(any_home) as second:
            wait_until(lambda: "STATUS=Standing by for another daemon" in second.notices, 60)
            first.process.kill()
            first.process.wait()
            url = any_home.publish("first")
            assert wait_until(any_home.received) == [url]

            any_home.configure("first", "added", every="1s")
            assert ask_to_reload(config)
            wait_until(lambda: any_home.visits("added"))
    assert not ask_to_reload(config)


def test_a_hanging_site_does_not_hold_up_a_stop(home):
    gate = threading.Event()
    home.configure("first", timeout="10m")
    home.web.respond = lambda seen: gate.wait()
    with Supervised(home) as daemon:
        wait_until(lambda: home.web.seen, 60)
        daemon.process.terminate()
        assert daemon.process.wait(30) == 0
    home.web.respond = lambda seen: None
    gate.set()


def test_a_full_disk_loses_nothing_and_needs_no_restart(home):
    home.configure("first", every="1s")
    with Supervised(home) as daemon:
        wait_until(lambda: home.visits("first") >= 2, 60)
        # No file may be written past this size: the log still can, but not the database.
        before = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (16_000, before[1]))
        url = home.publish("first")
        wait_until(lambda: "Checks are repeated until it works again" in daemon.log)
        assert home.received() == []
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, before)
        assert wait_until(home.received) == [url]
        assert daemon.process.poll() is None
