"""Every failure that askonce raises on purpose. The message names the cause."""


class AskonceError(Exception):
    pass


class InvalidInput(AskonceError, ValueError):
    """A ticket, issue, time or file cannot be accepted as it is."""


class StoreUnavailable(AskonceError):
    """The database cannot be opened, read or written."""


class ModelUnavailable(AskonceError):
    """A model cannot be fetched or loaded."""
