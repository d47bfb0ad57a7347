"""`monitor accept`."""

from typing import Annotated

import typer

from jobs.cli.check import check_and_report
from jobs.cli.common import ConfigOption
from monitor.config.load import load_config
from monitor.config.lookup import find_site


def accept(
    site: Annotated[str, typer.Argument(metavar="SITE", help="The site's name or URL.")],
    config: ConfigOption = None,
) -> None:
    """Take a site's page as it is now, for one that fails because it has really become something else.

    Known pages stay known. Of the others on the page, only those dated since the last good check are announced.
    """
    from monitor.store import sites
    from monitor.store.database import Database

    settings = load_config(config, required="://" not in site)
    chosen = find_site(settings, site)
    with Database.open(settings.database, settings.data_dir) as database, database.write() as connection:
        if state := sites.find(connection, chosen, {each.name for each in settings.sites}):
            learned = {**state.learned, "accepted": state.cause, "rotating": []}
            sites.save(connection, state, progress={}, learned=learned)
    check_and_report(settings, [chosen])
