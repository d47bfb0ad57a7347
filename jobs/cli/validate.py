from jobs.cli.common import ConfigOption, JsonOption, print_json, say, warn
from monitor.config.load import load_config
from monitor.config.review import doubts_about
from monitor.config.settings import Config
from monitor.errors import ConfigError


def validate(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Check the config, its secrets and its channels' addresses. Contacts nobody and stores nothing."""
    settings = load_config(config)
    _check_channels(settings)
    if settings.queue:
        from jobs.queue.needs import queue_url

        queue_url(settings)
    doubts = list(doubts_about(settings))
    counts = {"sites": len(settings.sites), "channels": len(settings.channels)}
    if as_json:
        print_json({"config": settings.path, "data_dir": settings.data_dir, **counts, "warnings": doubts})
        return
    for doubt in doubts:
        warn(f"warning: {doubt}")
    counted = " and ".join(f"{n} {noun.removesuffix('s') if n == 1 else noun}" for noun, n in counts.items())
    say(f"{settings.path} is valid: {counted}. Data is kept in {settings.data_dir}.")


def _check_channels(config: Config) -> None:
    from monitor.notify.channels import check_channel

    faults = []
    for channel in config.channels.values():
        try:
            check_channel(channel)
        except ConfigError as error:
            faults.append(f"{config.path}: {error}")
    if faults:
        raise ConfigError("\n".join(faults))
