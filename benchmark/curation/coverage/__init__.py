"""What a corpus tests, and what each of its fields leaves untested."""
