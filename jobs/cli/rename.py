from typing import Annotated

import typer

from jobs.cli.common import ConfigOption
from jobs.cli.editing import SiteArgument, changing, checked_label, save
from monitor.config.lookup import configured_site
from monitor.errors import ConfigError


def rename(
    site: SiteArgument,
    name: Annotated[str, typer.Argument(metavar="NEW_NAME", help="What to call it from now on.")],
    config: ConfigOption = None,
) -> None:
    """Give a site another name. It keeps its history, and nothing is announced again."""
    name = checked_label(name, "name")
    with changing(config) as draft:
        found = configured_site(draft.before, site)
        if any(other.name == name and other is not found for other in draft.before.sites):
            raise ConfigError(f'Another site is already named "{name}". Choose a different name.')
        draft.set_key("name", [(found, name)])
        save(draft, f'Renamed "{found.name}" to "{name}".')
