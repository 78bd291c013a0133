"""Commands for the codebook and its coverage."""

import click

commands = click.Group()
