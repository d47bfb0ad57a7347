"""The service itself: its processes and what it last did."""
