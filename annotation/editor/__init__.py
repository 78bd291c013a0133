"""The editor: its pages, its endpoints and what they send."""
