from typing import Annotated

import typer

from jobs.cli.common import ConfigOption, say
from jobs.cli.editing import channel_named, command_line, save
from monitor.config.edit import editing, place_for_config
from monitor.errors import ConfigError


def init(
    notify: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="Add a channel: a webhook, a chat robot's address or an Apprise URL."),
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Write a short, commented config, by default in your config folder. An existing one is never overwritten."""
    with editing(place_for_config(config)) as draft:
        if not draft.is_new and not notify:
            raise ConfigError(f"{draft.path} already exists. `{command_line('add URL', config)}` adds a site to it.")
        names = [channel_named(draft, url) for url in notify or ()]
        save(draft, *(f'"{name}" is already a channel.' for name in names if name not in draft.new_channels))
    if not draft.before.sites:
        say(f"Next, watch a page: {command_line('add URL', config)}")
    if notify:
        say(f"Send a test message: {command_line('test-notify', config)}")
