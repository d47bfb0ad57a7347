"""Dates as pages write them. Finding needs only the text; settling needs the whole column, a clock and a zone."""

from monitor.read.dates.find import find_dates
from monitor.read.dates.found import FoundDate
from monitor.read.dates.settle import settle_dates
from monitor.read.dates.values import date_in_url, date_in_value, parse_date

__all__ = ["FoundDate", "date_in_url", "date_in_value", "find_dates", "parse_date", "settle_dates"]
