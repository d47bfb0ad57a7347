"""What a worker tells the scheduler of a check. Its results are in the database, so losing this loses nothing."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self


@dataclass(frozen=True, slots=True)
class Report:
    began: datetime
    put_off: datetime | None = None  # the next check, where that is not the one on the schedule

    def encode(self) -> str:
        return json.dumps([self.began.timestamp(), self.put_off and self.put_off.timestamp()])

    @classmethod
    def decode(cls, text: str) -> Self:
        began, put_off = json.loads(text)
        return cls(datetime.fromtimestamp(began, UTC), put_off and datetime.fromtimestamp(put_off, UTC))
