"""Work on a site's pages beside its checks, without the site's claim."""

from typing import Any

from jobs.context import Check
from monitor.decide.keys import KeyRules


class Bystander(Check):
    """The site's row belongs to whoever holds the claim, so nothing is learned here."""

    def learn(self, **facts: Any) -> None:
        pass

    def use_key_rules(self, rules: KeyRules) -> None:
        pass
