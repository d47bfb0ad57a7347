"""Finds the main list of an HTML page with no selector. docs/reading.md walks through the steps."""

from monitor.model import Listing
from monitor.read.document import Document
from monitor.read.lists.anchors import has_places
from monitor.read.lists.survey import Survey, users_selector


def read_html_list(document: Document, remembered: tuple[str, ...] = ()) -> Listing:
    """`remembered` is the `selectors` of the last check."""
    survey = Survey(document, remembered, without_menus=not users_selector(document))
    if not survey.is_conclusive:
        survey = Survey(document, remembered)
    if not survey.is_beyond_doubt and has_places(document.tree):
        with_places = Survey(document, remembered, with_places=True)
        if with_places.lists_entries:
            survey = with_places
    return survey.listing()
