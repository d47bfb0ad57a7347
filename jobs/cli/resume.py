from jobs.cli.common import ConfigOption
from jobs.cli.editing import ByTagOption, SitesArgument, set_paused


def resume(sites: SitesArgument = None, tag: ByTagOption = None, config: ConfigOption = None) -> None:
    """Check paused sites again. What they published meanwhile is announced."""
    set_paused(config, sites or [], tag or [], paused=False)
