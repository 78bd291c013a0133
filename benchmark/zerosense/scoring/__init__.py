"""From transcriptions to curves."""
