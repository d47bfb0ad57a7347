"""One round of checks, due or not, for the commands that do not stay running."""

from collections.abc import Callable, Sequence
from functools import partial

from jobs.check import check_site
from jobs.health import review_outage
from jobs.pool import HostPool
from jobs.runtime import Runtime
from monitor.config.settings import Site
from monitor.errors import StorageError
from monitor.state import CheckResult, Outcome
from monitor.urls import host_of


def check_all(runtime: Runtime, sites: Sequence[Site], report: Callable[[CheckResult], None]) -> None:
    """`report` is called from the checks' threads."""

    def check(site: Site) -> None:
        try:
            report(check_site(runtime, site))
        except StorageError as error:
            report(CheckResult(site.name, runtime.now(), Outcome.FAILED, detail=str(error)))

    runtime.register(sites)
    pool = HostPool(runtime.config.concurrency, congested=runtime.is_congested)
    try:
        for site in sites:
            pool.submit(host_of(site.url), partial(check, site), delay=site.delay.total_seconds())
        pool.join()
    except KeyboardInterrupt:
        runtime.stopping.set()
        raise
    finally:
        pool.close()
    runtime.flush()
    review_outage(runtime)
