"""Fingerprints of fetched URLs."""
