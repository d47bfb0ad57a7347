"""CPU, memory and disk of each tool over five rounds on the same sites.

Beside each tool runs a twin with one site. What the twin spends is start-up and imports, and is taken off.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

import trustme

from benchmarks.farm import Inbox, Loop
from benchmarks.portals import Portal, open_portals
from benchmarks.tools import BareGet, Job, Setup, Tool

ROUNDS = FIRST, SAME, NOT_MODIFIED, NOISE, NEW = "First check", "Same bytes", "304", "Noise only", "One new page"


@dataclass
class Cost:
    milliseconds: dict[str, float] = field(default_factory=dict)  # a check, by round
    one_site_seconds: dict[str, float] = field(default_factory=dict)
    disk_megabytes: dict[str, float] = field(default_factory=dict)
    peak_megabytes: float = 0
    got_304: bool = False


def measure_costs(loop: Loop, folder: Path, setups: dict[str, Setup], sites: int, *, https: bool) -> dict[str, Cost]:
    authority, ca_file = (trustme.CA(), folder / "ca.pem") if https else (None, None)
    folder.mkdir()
    if authority:
        authority.cert_pem.write_to_path(ca_file)
    spare, *portals = open_portals(loop, sites + 1, authority)
    costs = {name: Cost() for name in setups}
    with ExitStack() as stack:

        def install(name: str, watched: list[Portal]) -> Tool:
            job = Job(folder / f"{name} {len(watched)}", watched, Inbox(loop), ca_file)
            return stack.enter_context(closing(setups[name](job)))

        pairs = {name: (install(name, portals), install(name, [spare])) for name in setups}
        for kind in ROUNDS:
            print(f"{'HTTPS' if https else 'HTTP'}: {kind}", file=sys.stderr)
            _prepare(kind, [spare])
            news = _prepare(kind, portals)
            for name, (tool, twin) in pairs.items():
                _measure_round(kind, tool, twin, costs[name])
                _require_alerts(tool, news)
    return costs


def _prepare(kind: str, portals: list[Portal]) -> list[str]:
    """Gives the titles that it published."""
    for portal in portals:
        portal.conditional = kind == NOT_MODIFIED
        portal.tick += kind in (NOISE, NEW)
    return [portal.publish() for portal in portals if kind == NEW]


def _measure_round(kind: str, tool: Tool, twin: Tool, cost: Cost) -> None:
    portals = tool.job.portals
    for portal in portals:
        portal.answers.clear()
    with ThreadPoolExecutor() as pool:
        whole, fixed = pool.map(lambda each: each.check(), (tool, twin))
    if skipped := sum(not portal.answers for portal in portals):
        raise tool.failure(f"did not ask {skipped} sites in the round '{kind}'")
    cost.milliseconds[kind] = (whole - fixed) * 1000 / (len(portals) - 1)
    cost.one_site_seconds[kind] = fixed
    cost.disk_megabytes[kind] = tool.disk_megabytes()
    cost.peak_megabytes = tool.peak_megabytes
    cost.got_304 |= all(304 in portal.answers for portal in portals)


def _require_alerts(tool: Tool, titles: list[str]) -> None:
    told = "".join(tool.take_messages())
    if not isinstance(tool, BareGet) and (untold := sum(title not in told for title in titles)):
        raise tool.failure(f"did not announce {untold} of {len(titles)} new pages")
