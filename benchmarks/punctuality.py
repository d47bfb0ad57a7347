"""Does the daemon keep time with many slow sites, some of which hang, and in how much memory?

The daemon starts on an empty database. Lateness is measured at the servers, from the second round on: each site's
rounds are an interval apart, and its most punctual request of the whole run counts as on time.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from farm import Farm, Inbox, Installation, Loop, usage_of


def lateness(visits: list[float], every: float, end: float) -> list[float]:
    """A request that has not come by `end` is late until then."""
    offsets = [moment - n * every for n, moment in enumerate(visits)]
    on_time = min(offsets)
    missing = end - (on_time + len(visits) * every)
    return [offset - on_time for offset in offsets[1:]] + ([missing] if missing > 0 else [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=10_000)
    parser.add_argument("--every", type=int, default=60, help="seconds")
    parser.add_argument("--latency", type=float, default=0.3, help="seconds")
    parser.add_argument("--hanging", type=int, default=50, help="sites that never answer")
    parser.add_argument("--rounds", type=int, default=4)
    options = parser.parse_args()
    loop = Loop()
    farm, inbox = Farm(loop, options.sites, latency=options.latency), Inbox(loop)
    for board in farm.boards[:: max(1, options.sites // max(1, options.hanging))][: options.hanging]:
        board.fault = "hang"
    with tempfile.TemporaryDirectory() as folder:
        daemon = Installation(Path(folder), farm, inbox, every=f"{options.every}s").start("run")
        try:
            for number in range(1, options.rounds + 1):
                before, asked = usage_of(daemon), sum(len(board.visits) for board in farm.boards)
                time.sleep(options.every)
                after, checks = usage_of(daemon), sum(len(board.visits) for board in farm.boards) - asked
                cost = (after.cpu_seconds - before.cpu_seconds) * 1000 / max(1, checks)
                print(f"round {number}: {checks} checks at {cost:.1f} ms CPU, ", end="")
                print(f"{after.megabytes:.0f} MB, {after.threads} threads", flush=True)
            end = time.monotonic()
        finally:
            daemon.kill()
    healthy = [board for board in farm.boards if not board.fault]
    if unseen := sum(not board.visits for board in healthy):
        sys.exit(f"{unseen} sites were never checked")
    late = sorted(seconds for board in healthy for seconds in lateness(board.visits, options.every, end))
    middle, worst = late[len(late) // 2], late[len(late) * 99 // 100]
    print(f"late by {middle:.2f} s at the median and {worst:.2f} s at 99%; peak memory {after.peak_megabytes:.0f} MB")
    sys.exit(worst > 5 or after.peak_megabytes > 200)


if __name__ == "__main__":
    main()
