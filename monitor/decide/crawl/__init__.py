"""The rules of a whole-site crawl. docs/crawling.md gives the reasons."""
