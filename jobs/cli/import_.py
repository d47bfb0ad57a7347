from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from jobs.cli.common import ConfigOption, JsonOption, print_json, say
from jobs.cli.editing import check_channel_url, checked_tags, command_line, save
from jobs.daemon.control import ask_to_reload
from monitor.config.edit import Draft, editing, place_for_config
from monitor.importers.detect import read_export
from monitor.importers.entry import Export
from monitor.importers.merge import Outcome, merge


def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to read. Its kind is recognised.")],
    tag: Annotated[list[str] | None, typer.Option(metavar="TAG", help="Give every imported site this tag.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would be added.")] = False,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add the sites of urlwatch or webchanges jobs, a changedetection.io backup, OPML, CSV or a list of URLs.

    Says what could not be carried over. Nothing in the file is run, and no site is added twice.
    """
    export, tags, path = read_export(file), checked_tags(tag), place_for_config(config)
    with nullcontext(Draft(path)) if dry_run else editing(path) as draft:
        outcomes = merge(export, draft, tags, check_channel_url)
        added = sum(outcome.status == "added" for outcome in outcomes)
        if as_json:
            if added and not dry_run:
                ask_to_reload(draft.save())
            print_json({"format": export.format, "sites": [*map(asdict, outcomes)], "notes": export.notes})
            return
        _report(export, outcomes, dry_run)
        total = f"{added} of {len(outcomes)} from {file.name} ({export.format})"
        if dry_run or not added:
            say(f"{'Would add' if dry_run else 'Added'} {total}. Nothing was changed.")
        else:
            save(draft, f"Added {total}.")
            say(f"See how each is read: {command_line('preview --all', config)}")


def _report(export: Export, outcomes: list[Outcome], dry_run: bool) -> None:
    words = {"added": "would add" if dry_run else "added", "present": "already there", "skipped": "skipped"}
    for outcome in outcomes:
        say(f"{words[outcome.status]}: {outcome.name}")
        for note in outcome.notes:
            say(f"    {note}")
    for note in export.notes:
        say(note)
