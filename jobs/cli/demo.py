"""`monitor demo`."""

from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from jobs.cli.check import check_and_report
from jobs.cli.common import ConfigOption, say
from monitor.config.settings import Config, Site


def demo(config: ConfigOption = None) -> None:
    """Watch a small noisy site on this machine, publish a notice on it, and show the one alert.

    It uses a temporary database, and leaves your config and data alone.
    """
    from jobs.demo_site import NoticeBoard, serving

    board = NoticeBoard()
    with serving(board) as url, TemporaryDirectory(prefix="monitor-demo-") as folder:
        site = Site("Example University", url, delay=timedelta())
        settings = Config(Path(folder), sites=(site,))

        def check(step: str) -> None:
            say(f"\n{step}\n")
            check_and_report(settings, [site])

        say(f"A notice board is running at {url}\nIts clock, counters and session ids change on every request.")
        check("1. The first check finds the list, with no selector.")
        check("2. The page has changed, but only its noise.")
        board.publish("Tender for the new sports hall")
        check("3. The site publishes a notice.")
        check("4. Nobody is told twice.")
    say("\nTo watch a site of your own: monitor add URL, then monitor run")
