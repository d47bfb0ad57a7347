"""Crawls a large site with traps, twice: python -m benchmarks.crawl [--pages 10000]

The site has 20 sections of paged lists, a sitemap that lacks a tenth of the articles, an endless calendar, a path loop
and filters that combine without end. Each round is a real `monitor check`. Before the second, one article is added.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.campus import TODAY, Campus
from tests.support.web import Answer, Server

SECTIONS, PAGE_SIZE = 20, 20
TRAPS = ("/calendar/", "/loop/", "/shop/")


def anchors(pairs):
    return "<div>" + " ".join(f'<a href="{href}">{label}</a>' for href, label in pairs) + "</div>"


class LargeSite(Campus):
    def __init__(self, articles):
        super().__init__(Server, posts=0)
        self.days = dict.fromkeys(range(100, 100 + articles), TODAY.replace(day=1))
        self.sections = [list(self.days)[n::SECTIONS] for n in range(SECTIONS)]
        self.menu = {"/": "Home"} | {f"/section/{n}/": f"Section {chr(65 + n)}" for n in range(SECTIONS)}
        self.menu |= {path: path.strip("/").title() for path in TRAPS}
        entries = "".join(f"<url><loc>{self.url}/post/{n}.html</loc></url>" for n in self.days if n // SECTIONS % 10)
        self.pages |= {
            "/robots.txt": Answer(f"Sitemap: {self.url}/sitemap.xml", headers={"Content-Type": "text/plain"}),
            "/sitemap.xml": f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>',
            "/section/*": self.section,
            "/calendar/*": self.calendar,
            "/loop/*": self.frame("Help", anchors([("more/", "More help"), ("topics/", "Topics")])),
            "/shop/*": self.shop,
        }

    def section(self, seen):
        posts, page = self.sections[int(seen.path.split("/")[2])], int(seen.query.get("page", 1))
        last = -(-len(posts) // PAGE_SIZE)
        pager = [(f"{seen.path}?page={n}", n) for n in range(max(2, page - 5), min(last, page + 5) + 1) if n != page]
        following = [(f"{seen.path}?page={page + 1}", "Next")] if page < last else []
        return self.frame(
            "Section", self.rows(posts[(page - 1) * PAGE_SIZE :][:PAGE_SIZE]) + anchors(pager + following)
        )

    def calendar(self, seen):
        month = int(seen.query.get("month", 0))
        days = [(f"?month={month}&day={day}", day) for day in range(1, 31)]
        return self.frame("Calendar", anchors([*days, (f"?month={month - 1}", "‹"), (f"?month={month + 1}", "›")]))

    def shop(self, seen):
        query = seen.target.partition("?")[2]
        return self.frame("Shop", anchors((f"?{query}&{name}=1", name) for name in ("red", "small", "cheap", "new")))


def run_round(name, site, config):
    process = subprocess.Popen([sys.executable, "-m", "jobs", "check", "--config", config], stdout=sys.stderr)
    peak = 0  # read from /proc, since the figure that wait4 gives includes this process's memory
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        peak = int(found[1]) if found else peak
        time.sleep(0.05)
    _, status, usage = ended
    if status:
        sys.exit(f"The check of the {name} failed.")
    asked = site.asked()
    read = len({target for target in asked if target.startswith("/post/")})
    trapped = sum(target.startswith(TRAPS) for target in asked)
    print(
        f"{name}: {len(asked):,} requests ({trapped} in traps), "
        f"{read:,} of {len(site.days):,} articles, {usage.ru_utime + usage.ru_stime:.1f} s of CPU, "
        f"peak {peak * 1024 / 1e6:.0f} MB",
        flush=True,
    )
    return len(asked)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=10_000, help="articles; the lists and traps come on top")
    articles = parser.parse_args().pages
    site, hook = LargeSite(articles), Server(lambda seen: "")
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.toml")
        config.write_text(
            f'data_dir = "data"\n[channels.hook]\nurl = "{hook.url}"\n[[sites]]\nurl = "{site.url}/"\nwatch = "site"\n'
            f'delay = "0s"\nnotify = ["hook"]\nlimits = {{ crawl_pages = {2 * articles + 1000} }}\n'
        )
        first = run_round("first round", site, config)
        site.sections[7].insert(0, new := site.write())
        second = run_round("second round", site, config)
    alerts = [json.loads(seen.body)["url"] for seen in hook.seen]
    print(f"The second round made {second / first:.1%} of the first's requests. Alerts: {alerts}")
    sys.exit(alerts != [f"{site.url}/post/{new}.html"])


if __name__ == "__main__":
    main()
