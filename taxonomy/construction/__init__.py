"""From claims to proposed leaves: phrases, then atoms, then clusters. Plain data, and English only."""
