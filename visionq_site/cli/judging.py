"""Commands that run, score and tune judges."""

import click

commands = click.Group()
