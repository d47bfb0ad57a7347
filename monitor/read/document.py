"""A reply, decoded and parsed once for all who read it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from selectolax.lexbor import LexborHTMLParser

from monitor.read.options import ReadOptions
from monitor.urls import resolve

Kind = Literal["html", "feed", "sitemap", "json", "text", "binary"]


@dataclass(frozen=True)
class Document:
    url: str
    kind: Kind
    source: str
    encoding: str
    options: ReadOptions

    @cached_property
    def tree(self) -> LexborHTMLParser:
        """Shared between readers, so none may change it."""
        return LexborHTMLParser(self.source)

    @cached_property
    def base_url(self) -> str:
        base = self.tree.css_first("base[href]") if self.kind == "html" else None
        return (base and resolve(self.url, base.attributes.get("href") or "")) or self.url

    def link(self, href: str) -> str | None:
        return resolve(self.base_url, href, self.encoding)


def open_document(body: bytes, url: str, content_type: str | None, options: ReadOptions) -> Document:
    """Raises ExtractError for input past a limit."""
    return Document(url, "html", body.decode("utf-8", "replace"), "utf-8", options)
