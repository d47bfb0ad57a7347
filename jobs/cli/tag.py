from typing import Annotated

import typer

from jobs.cli.common import ConfigOption
from jobs.cli.editing import SiteArgument, changing, checked_tags, save
from monitor.config.faults import shown
from monitor.config.lookup import configured_site
from monitor.errors import ConfigError


def tag(
    site: SiteArgument,
    tags: Annotated[list[str], typer.Argument(metavar="TAG", help="One or more tags.")],
    remove: Annotated[bool, typer.Option("--remove", help="Take these tags off the site.")] = False,
    config: ConfigOption = None,
) -> None:
    """Give a site tags. Channels, feeds and the dashboard can choose sites by them."""
    given = checked_tags(tags)
    with changing(config) as draft:
        found = configured_site(draft.before, site)
        if remove and (absent := [name for name in given if name not in found.tags]):
            raise ConfigError(f'"{found.name}" has no tag {shown(absent[0])}. It has {_listed(found.tags)}.')
        wanted = tuple(name for name in dict.fromkeys([*found.tags, *given]) if not (remove and name in given))
        if wanted != found.tags:
            draft.set_key("tags", [(found, None if wanted == draft.before.defaults.tags else wanted)])
        save(draft, f'"{found.name}" has {_listed(wanted)}.')


def _listed(tags: tuple[str, ...]) -> str:
    return f"these tags: {', '.join(tags)}" if tags else "no tags"
