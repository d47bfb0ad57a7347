"""A million fingerprints on each backend: python -m benchmarks.fingerprints [--count 1000000]

Each backend runs in a process of its own. It is filled in batches, and single calls are timed once it is full.
"""

import argparse
import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

from monitor.fingerprints import FingerprintsSpec, open_fingerprints
from monitor.store.database import Database
from tests.support.servers import Redis

SAMPLE = 10_000


def resident():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def keys(start, stop):
    return (f"1 example.edu/info/1011/{n}.htm" for n in range(start, stop))


def timed(call, arguments):
    began = time.process_time()
    results = [call(argument) for argument in arguments]
    return sum(results), 1e6 * (time.process_time() - began) / len(results)


def measure(backend, url, count):
    now, spec = datetime.now(UTC), FingerprintsSpec(backend, url, capacity=count)
    with (
        tempfile.TemporaryDirectory() as folder,
        Database.open(None, Path(folder)) as database,
        open_fingerprints(spec, database, Path(folder), lambda: now) as fetched,
    ):
        before, began = resident(), time.process_time()
        fetched.restore((key, now) for key in keys(SAMPLE, count))
        filling = time.process_time() - began
        _, adding = timed(fetched.add, keys(0, SAMPLE))
        found, hit = timed(fetched.__contains__, keys(SAMPLE, 2 * SAMPLE))
        false, miss = timed(fetched.__contains__, keys(count, count + SAMPLE))
        memory, stats = resident() - before, fetched.stats()
    figures = f"{filling:8.1f}{adding:8.0f}{hit:8.0f}{miss:9.0f}{memory / 1e6:11.0f}{(stats.size or 0) / 1e6:9.1f}"
    return f"{backend:10}{stats.entries:10,}{figures}{SAMPLE - found:6}{false:7}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1_000_000)
    count = max(parser.parse_args().count, 2 * SAMPLE)
    print("Times are the client's CPU time.")
    print("backend      entries  fill s  add µs  hit µs  miss µs  memory MB  size MB  lost  false")
    with Redis() as redis:
        for backend in ("database", "memory", "bloom", "redis"):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                print(process.submit(measure, backend, redis.url, count).result(), flush=True)


if __name__ == "__main__":
    main()
