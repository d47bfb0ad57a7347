from jobs.cli.common import ConfigOption
from jobs.cli.editing import ByTagOption, SitesArgument, set_paused


def pause(sites: SitesArgument = None, tag: ByTagOption = None, config: ConfigOption = None) -> None:
    """Stop checking sites, and keep all that is known of them."""
    set_paused(config, sites or [], tag or [], paused=True)
