"""Backups, restores, upgrades and the audit of stored files (docs/backups.md). Nothing here names a model."""
