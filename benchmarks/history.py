"""False and missed alerts over a scripted history of one site.

A new page is told if its title is anywhere in a message, even deep in a diff. A message that tells of none is false.
"""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from benchmarks.farm import Inbox, Loop
from benchmarks.portals import Portal, open_portals
from benchmarks.tools import Job, Setup, Tool

# Changes the site before each check, and yields the titles that it published.
Episode = Callable[[Portal, Inbox], Iterator[list[str]]]


def noise(portal: Portal, inbox: Inbox) -> Iterator[list[str]]:
    yield from [[]] * 3


def deletion(portal: Portal, inbox: Inbox) -> Iterator[list[str]]:
    del portal.notices[4]
    yield []


def one_new(portal: Portal, inbox: Inbox) -> Iterator[list[str]]:
    yield [portal.publish()]


def maintenance(portal: Portal, inbox: Inbox) -> Iterator[list[str]]:
    portal.in_maintenance = True
    yield []
    portal.in_maintenance = False
    yield []


def receiver_down(portal: Portal, inbox: Inbox) -> Iterator[list[str]]:
    inbox.down = True
    yield [portal.publish()]
    inbox.down = False
    yield []


def burst(portal: Portal, inbox: Inbox) -> Iterator[list[str]]:
    yield [portal.publish() for _ in range(30)]


EPISODES: dict[str, Episode] = {
    "Noise only, three checks": noise,
    "A deletion pulls an old item up from page 2": deletion,
    "One new page": one_new,
    "A maintenance page, then the list again": maintenance,
    "One new page while the receiver is down, then a check with it up": receiver_down,
    "30 new pages, 10 of them on page 2": burst,
}


@dataclass(frozen=True)
class Mistakes:
    false: int
    missed: int


def play_histories(loop: Loop, folder: Path, setups: dict[str, Setup]) -> dict[str, dict[str, Mistakes]]:
    """By tool and episode. Each tool has a copy of the site, so that all can play at once."""
    print("History", file=sys.stderr)
    jobs = [Job(folder / name, open_portals(loop, 1), Inbox(loop)) for name in setups]
    with ThreadPoolExecutor(len(setups)) as pool:
        return dict(zip(setups, pool.map(_play_history, setups.values(), jobs), strict=True))


def _play_history(setup: Setup, job: Job) -> dict[str, Mistakes]:
    with closing(setup(job)) as tool:
        tool.check()
        return {name: _play(episode, tool) for name, episode in EPISODES.items()}


def _play(episode: Episode, tool: Tool) -> Mistakes:
    [portal] = tool.job.portals
    untold: set[str] = set()
    false = 0
    for published in episode(portal, tool.job.inbox):
        untold.update(published)
        portal.tick += 1
        portal.answers.clear()
        tool.check()
        if not portal.answers:
            raise tool.failure("did not ask the site")
        for message in tool.take_messages():
            told = {title for title in untold if title in message}
            false += not told
            untold -= told
    return Mistakes(false, len(untold))
