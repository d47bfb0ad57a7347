"""What a site's checks have learned to leave out, as phrases for the user."""

from collections.abc import Iterator
from typing import NamedTuple

from monitor.decide import keys
from monitor.decide.diff import MOVING
from monitor.decide.masks import NOISE
from monitor.decide.snapshot import Snapshot
from monitor.state import SiteState

_FOLDED = {keys.SLASH: "noise.slash", keys.CASE: "noise.case"}


class Lesson(NamedTuple):
    phrase: str
    subject: str = ""  # the parameter, tag, selector or text that it is about


def lessons_of(state: SiteState) -> list[Lesson]:
    learned = state.learned
    lessons = [
        *_of_addresses(keys.KeyRules.stored(learned)),
        *(Lesson("noise.distrusted", tag) for tag in learned.get("distrusted", ())),
        *(Lesson("noise.rotating", selector) for selector in learned.get("rotating", ())),
    ]
    if accepted := learned.get("accepted"):
        lessons.append(Lesson("noise.accepted", accepted))
    if snapshot := state.progress.get("snapshot"):
        lessons += _of_content(Snapshot.from_json(snapshot))
    return list(dict.fromkeys(lessons))


def _of_addresses(rules: keys.KeyRules) -> Iterator[Lesson]:
    parameter, path = keys.param(""), keys.path("")
    for part in sorted(rules.fold):
        if part in _FOLDED:
            yield Lesson(_FOLDED[part])
        elif part.startswith(parameter):
            yield Lesson("noise.parameter", part.removeprefix(parameter))
        elif part.startswith(path):
            yield Lesson("noise.path", part.removeprefix(path))
    for part in sorted(rules.keep):
        if part.startswith(parameter):
            yield Lesson("noise.kept_parameter", part.removeprefix(parameter))
        elif part == keys.FRAGMENT:
            yield Lesson("noise.kept_fragment")


def _of_content(snapshot: Snapshot) -> Iterator[Lesson]:
    for line in snapshot.lines:
        if line.pattern:
            yield Lesson("noise.moving_part", line.pattern.replace(MOVING, "…").replace(NOISE, "…"))
        elif line.moving:
            yield Lesson("noise.moving", line.block.text or line.block.url)
