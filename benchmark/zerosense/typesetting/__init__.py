"""Fitting text into boxes, and drawing it."""
