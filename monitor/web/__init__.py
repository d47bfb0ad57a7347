"""The dashboard, and the feeds, API and metrics that are served beside it."""
