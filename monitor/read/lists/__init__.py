"""Finds the main list of an HTML page with no selector. docs/reading.md walks through the steps."""

from monitor.model import Listing
from monitor.read.document import Document
from monitor.read.lists.survey import Survey


def read_html_list(document: Document, remembered: tuple[str, ...] = ()) -> Listing:
    """`remembered` is the `selectors` of the last check."""
    spec = document.options.items
    survey = Survey(document, remembered, without_menus=not (spec and (spec.css or spec.xpath)))
    return (survey if survey.is_conclusive else Survey(document, remembered)).listing()
