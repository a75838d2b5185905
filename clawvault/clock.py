"""The time, in the user's zone. Every "today" in the vault comes from here."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, tzinfo


def system_time() -> datetime:
    return datetime.now(UTC)


def timestamp(moment: datetime) -> str:
    """The stored form of a time: `2027-01-05T09:15:00.000Z`."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


@dataclass(frozen=True)
class Clock:
    zone: tzinfo | None = None  # None is the system's zone.
    source: Callable[[], datetime] = system_time

    def now(self) -> datetime:
        return self.local(self.source())

    def today(self) -> date:
        return self.now().date()

    def stamp(self) -> str:
        return timestamp(self.source())

    def local(self, moment: datetime) -> datetime:
        """`moment` in the user's zone. One that names no zone is taken to be in it already."""
        if moment.tzinfo is None and self.zone is not None:
            return moment.replace(tzinfo=self.zone)
        return moment.astimezone(self.zone)

    def start_of(self, day: date) -> datetime:
        return self.local(datetime.combine(day, time.min))

    def end_of(self, day: date) -> datetime:
        return self.local(datetime.combine(day, time.max))

    def day_of(self, moment: str) -> date:
        """The user's calendar day of an ISO date or time."""
        parsed = datetime.fromisoformat(moment)
        return self.local(parsed).date() if parsed.tzinfo else parsed.date()
