"""Changing the codebook. It is here, and not in `taxonomy`, because a change reaches records."""
