"""How an action says no. Pages, the API, commands and jobs each show the message in their own way."""


class RefusedError(Exception):
    """The action was not done. The message says why, and how to mend it."""


class ConflictError(RefusedError):
    """The action was based on something that has changed since."""
