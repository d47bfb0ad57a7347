"""urlwatch and changedetection.io, each at its defaults and tuned for the portals' markup."""

import json
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import requests
import yaml

from benchmarks.farm import usage_of
from benchmarks.portals import Portal
from benchmarks.tools import BenchmarkError, Job, Setup, Tool

URLWATCH, CHANGEDETECTION = "urlwatch==2.29", "changedetection.io==0.60.10"
# Its own {{diff_added}} repeats old lines after a burst.
UNSEEN_LINES = (
    "{% for line in current_snapshot.splitlines() if line.strip() and line.split()[-1] not in prev_snapshot %}"
    "{{ line.strip() }}\n{% endfor %}"
)


class Peers:
    """Installs each in a venv of its own in `folder`, unless that version is there."""

    def __init__(self, folder: Path) -> None:
        self._urlwatch = _install(folder.resolve() / "venv-uw", URLWATCH)
        self._changedetection = _install(folder.resolve() / "venv-cd", CHANGEDETECTION)

    def setups(self, *, guarded: bool) -> dict[str, Setup]:
        """urlwatch's guard against an empty list starts a shell for each check, so it is left out of its cost."""
        return {
            "urlwatch": partial(Urlwatch, self._urlwatch, lambda portal: {}),
            "urlwatch, tuned": partial(Urlwatch, self._urlwatch, partial(_urlwatch_tuning, guarded=guarded)),
            "changedetection.io": partial(Changedetection, self._changedetection, lambda portal: {}),
            "changedetection.io, tuned": partial(Changedetection, self._changedetection, _changedetection_tuning),
        }


def _install(venv: Path, requirement: str) -> Path:
    name, _, version = requirement.partition("==")
    if not any(venv.glob(f"lib/*/site-packages/{name.replace('.', '?')}-{version}.dist-info")):
        print(f"Installing {requirement} in {venv}", file=sys.stderr)
        for command in ([sys.executable, "-m", "venv", venv], [venv / "bin/pip", "install", "--quiet", requirement]):
            if subprocess.run(command, stdout=sys.stderr).returncode:
                raise BenchmarkError(f"{requirement} could not be installed in {venv}")
    return venv / "bin" / name


def _urlwatch_tuning(portal: Portal, guarded: bool) -> dict[str, Any]:
    title_and_link = {"pattern": r'href="\.\.([^"]+)" title="([^"]+)"', "repl": rf"\2 {portal.origin}\1"}
    guard = [{"shellpipe": "grep ."}] if guarded else []
    return {
        "filter": [{"css": "ul.news_list > li > a"}, {"re.findall": title_and_link}, *guard],
        "diff_filter": [{"grep": r"^\+[^+]"}],
        "max_tries": 3,
    }


def _changedetection_tuning(portal: Portal) -> dict[str, Any]:
    title_and_link = f"concat(@title,' ',resolve-uri(@href,'{portal.url}'))"
    return {
        "include_filters": [f"xpath://ul[@class='news_list']/li/a/{title_and_link}"],
        "check_unique_lines": True,
        "notification_format": "text",
        "notification_body": UNSEEN_LINES,
    }


Tuning = Callable[[Portal], dict[str, Any]]


class Urlwatch(Tool):
    """Has no plain webhook, so its Slack reporter is pointed at the receiver."""

    def __init__(self, program: Path, tuning: Tuning, job: Job) -> None:
        super().__init__(job)
        self._program = program
        webhook = {"enabled": True, "webhook_url": job.inbox.url, "max_message_length": 10**9}
        report = {"stdout": {"enabled": False}, "slack": webhook}
        config = {"display": {"new": False, "empty-diff": False}, "report": report}
        (job.folder / "config.yaml").write_text(yaml.safe_dump(config))
        jobs = job.folder / "urls.yaml"
        jobs.write_text(yaml.safe_dump_all({"url": portal.url, **tuning(portal)} for portal in job.portals))
        job.folder.chmod(0o700)  # it runs no shell filter from a file that others can write
        jobs.chmod(0o600)

    def check(self) -> float:
        files = ("--urls", self.job.folder / "urls.yaml", "--config", "config.yaml", "--hooks", "none.py")
        return self.finish(self.start(self._program, *files, "--cache", self.data / "cache.db"))


class Changedetection(Tool):
    """Runs as a daemon with its schedule paused, and checks when its API says so: its batch mode sends no alerts."""

    def __init__(self, program: Path, tuning: Tuning, job: Job) -> None:
        super().__init__(job)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        options = ["-d", str(self.data), "-h", "127.0.0.1", "-p", str(self._port), "-l", "WARNING", "-P", "true"]
        webhook = {"notification_urls": [job.inbox.url.replace("http://", "json://")]}
        for number, portal in enumerate(job.portals):  # without a -u, it would add sample watches of public sites
            options += ["-u", portal.url, f"-u{number}", json.dumps(webhook | tuning(portal))]
        self._daemon = self.start(program, *options, DISABLE_VERSION_CHECK="true", ALLOW_IANA_RESTRICTED_ADDRESSES="1")
        self._rounds = 0

    def check(self) -> float:
        if not self._rounds:
            self._wait_until(lambda: self._call_api("watch"), "start")
            self._wait_until(self._is_idle, "come to rest")
        self._rounds += 1
        before = usage_of(self._daemon)
        if not self._call_api("watch?recheck_all=1"):
            raise self.failure("took no order to check")
        for watch in self.data.glob("*/watch.json"):
            self._wait_until(partial(self._is_checked, watch), "finish its round")
        self._wait_until(self._is_idle, "come to rest")
        after = usage_of(self._daemon)
        self.peak_megabytes = after.peak_megabytes
        return after.cpu_seconds - before.cpu_seconds

    def close(self) -> None:
        self._daemon.kill()
        self._daemon.wait()

    def _call_api(self, route: str) -> bool:
        try:
            settings = json.loads((self.data / "changedetection.json").read_text())["settings"]
            with requests.Session() as session:
                session.trust_env = False
                key = {"x-api-key": settings["application"]["api_access_token"]}
                return session.get(f"http://127.0.0.1:{self._port}/api/v1/{route}", headers=key, timeout=120).ok
        except OSError:
            return False

    def _is_checked(self, watch: Path) -> bool:
        return bool(json.loads(watch.read_text())["check_count"] >= self._rounds)

    def _is_idle(self) -> bool:
        """Goes by the threads' states: on a busy machine, little CPU time may only mean waiting for a core."""
        looks = []
        for _ in range(15):  # for longer than a second, which is how often its notifier looks at the queue
            looks.append(_busy_threads(self._daemon.pid))
            time.sleep(0.1)
        return not any(set.intersection(*looks[n : n + 4]) for n in range(len(looks) - 3))

    def _wait_until(self, done: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + 120 + len(self.job.portals)
        while self._daemon.poll() is None and time.monotonic() < deadline:
            if done():
                return
            time.sleep(0.1)
        raise self.failure(f"did not {what}")


def _busy_threads(pid: int) -> set[str]:
    """Those that run, or wait for a core or the disk."""
    busy = set()
    for thread in Path("/proc", str(pid), "task").iterdir():
        with suppress(OSError):  # it has ended
            if (thread / "stat").read_text().rpartition(")")[2].split()[0] in ("R", "D"):
                busy.add(thread.name)
    return busy
