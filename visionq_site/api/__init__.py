"""The API under /api/v1/ (docs/api.md). Each endpoint calls the same action as its page."""
