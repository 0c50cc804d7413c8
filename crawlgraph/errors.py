"""Errors that are shown to the user as a message, never as a traceback."""


class CrawlgraphError(Exception):
    """The work could not be done. The message says why, and what to do next."""

    exit_status = 1


class OptionError(CrawlgraphError):
    """The command was used wrongly; nothing has been requested or written."""

    exit_status = 2
