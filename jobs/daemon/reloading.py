"""Reading the config again in a running daemon or worker."""

import logging
from dataclasses import replace

from jobs import logs
from jobs.runtime import Runtime
from monitor.config.load import load_config
from monitor.config.settings import Config
from monitor.errors import ConfigError

log = logging.getLogger(__name__)

# What is opened once, at the start.
_FIXED = ("data_dir", "database", "cache", "fingerprints", "queue", "web", "concurrency")


def reload_config(runtime: Runtime) -> bool:
    """False if the file is broken, and the old config stays."""
    try:
        config, need_restart = _without_fixed_changes(runtime.config, load_config(runtime.config.path))
    except ConfigError as error:
        log.error("The config was not reloaded, and the old one stays in use: %s", error)
        return False
    logs.hide_secrets(config)
    if need_restart:
        log.warning("A change to %s takes a restart", ", ".join(f"`{key}`" for key in need_restart))
    runtime.reconfigure(config)
    runtime.owed.set()
    log.info("Reloaded %s", config.path)
    return True


def _without_fixed_changes(old: Config, new: Config) -> tuple[Config, list[str]]:
    """As much of `new` as a running process can take on, and the keys that need a restart."""
    kept = {key: getattr(old, key) for key in _FIXED if getattr(old, key) != getattr(new, key)}
    return replace(new, **kept), list(kept)
