"""The text of the twins."""
