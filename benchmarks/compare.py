"""Compares `monitor` with urlwatch and changedetection.io: python -m benchmarks.compare [--sites 1000]

Prints Markdown tables of CPU, memory, disk and wrong alerts, and then runs the daemon with 10,000 sites. The peers are
installed from PyPI; all else stays on loopback. Needs Linux. docs/performance.md has the method.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median

from platformdirs import user_cache_path

from benchmarks.cost import FIRST, NEW, NOISE, NOT_MODIFIED, ROUNDS, SAME, Cost, measure_costs
from benchmarks.farm import Loop
from benchmarks.history import EPISODES, Mistakes, play_histories
from benchmarks.peers import Peers
from benchmarks.tools import BareGet, BenchmarkError, Monitor, Setup

BARE = "Bare GET"
MOST_SITES = 3000  # changedetection.io is given them all on one command line


def print_table(corner: str, columns: Iterable[str], rows: dict[str, list[str]]) -> None:
    head = [corner, *columns]
    lines = [head, ["---"] * len(head), *([label, *cells] for label, cells in rows.items())]
    print(*(f"| {' | '.join(line)} |" for line in lines), sep="\n", end="\n\n", flush=True)


def print_cpu(scheme: str, costs: dict[str, Cost]) -> None:
    bare = median(costs[BARE].milliseconds.values())
    tools = {name: cost for name, cost in costs.items() if name != BARE}

    def cell(cost: Cost, kind: str) -> str:
        remark = ", gets 200" if kind == NOT_MODIFIED and not cost.got_304 else ""
        return f"{cost.milliseconds[kind]:.1f} ({cost.milliseconds[kind] / bare:.1f}×){remark}"

    rows = {kind: [cell(cost, kind) for cost in tools.values()] for kind in ROUNDS}
    print_table(f"{scheme}: CPU ms a check (bare GET: {bare:.1f})", tools, rows)


def print_footprint(sites: int, plain: dict[str, Cost], secure: dict[str, Cost]) -> None:
    tools = [name for name in plain if name != BARE]

    def row(costs: dict[str, Cost], figure: Callable[[Cost], float], digits: int) -> list[str]:
        return [f"{figure(costs[name]):.{digits}f}" for name in tools]

    rows = {
        "Peak memory over HTTP, MB": row(plain, lambda cost: cost.peak_megabytes, 0),
        "Peak memory over HTTPS, MB": row(secure, lambda cost: cost.peak_megabytes, 0),
        "Disk after the first check, MB": row(plain, lambda cost: cost.disk_megabytes[FIRST], 1),
        "Disk after the noise, MB": row(plain, lambda cost: cost.disk_megabytes[NOISE], 1),
        "Disk after one new page a site, MB": row(plain, lambda cost: cost.disk_megabytes[NEW], 1),
        "A quiet round of one site, CPU s": row(plain, lambda cost: cost.one_site_seconds[SAME], 2),
    }
    print_table(f"{sites:,} sites", tools, rows)


def print_mistakes(histories: dict[str, dict[str, Mistakes]]) -> None:
    def row(episodes: Iterable[str]) -> list[str]:
        chosen = ([history[episode] for episode in episodes] for history in histories.values())
        return [f"{sum(each.false for each in some)} / {sum(each.missed for each in some)}" for some in chosen]

    rows = {episode: row([episode]) for episode in EPISODES} | {"In all": row(EPISODES)}
    print_table("False alerts / missed pages", histories, rows)


def compare(folder: Path, peers: Peers, sites: int) -> None:
    loop = Loop()
    setups: dict[str, Setup] = {BARE: BareGet, "monitor": Monitor, **peers.setups(guarded=False)}
    plain = measure_costs(loop, folder / "http", setups, sites, https=False)
    print_cpu("HTTP", plain)
    secure = measure_costs(loop, folder / "https", setups, sites, https=True)
    print_cpu("HTTPS", secure)
    print_footprint(sites, plain, secure)
    print_mistakes(play_histories(loop, folder / "history", {"monitor": Monitor, **peers.setups(guarded=True)}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=1000, help="in the comparison; under 100, start-up blurs the CPU")
    parser.add_argument(
        "--peers",
        type=Path,
        default=user_cache_path("site-monitor") / "peers",
        metavar="DIR",
        help="for their venvs, which take 830 MB and are reused (default: %(default)s)",
    )
    parser.add_argument("--no-daemon", action="store_true", help="leave out the daemon's run with 10,000 sites")
    options = parser.parse_args()
    if not 2 <= options.sites <= MOST_SITES:
        parser.error(f"--sites must be from 2 to {MOST_SITES}")
    try:
        with tempfile.TemporaryDirectory() as folder:
            compare(Path(folder), Peers(options.peers), options.sites)
    except BenchmarkError as error:
        sys.exit(str(error))
    if not options.no_daemon:
        sys.exit(subprocess.run([sys.executable, "-m", "benchmarks.punctuality"]).returncode)


if __name__ == "__main__":
    main()
