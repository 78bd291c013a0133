"""The ZeroSense commands."""

import click

commands = click.Group()
