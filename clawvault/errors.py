"""Errors that a user can act on. Each has a stable code, a cause and, where there is one, a fix."""


class VaultError(Exception):
    """The base of every error that ClawVault raises on purpose."""

    code = "error"

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}" if self.hint else self.message


class InvalidInput(VaultError, ValueError):
    """An argument, or a file's content, is not of a form that can be used."""

    code = "invalid_input"


class LimitExceeded(InvalidInput):
    """Input is past a stated limit."""

    code = "limit_exceeded"


class NotFound(VaultError, LookupError):
    """There is no such vault, note, task or file."""

    code = "not_found"


class Conflict(VaultError):
    """Going on would replace or lose something, or a name fits several things."""

    code = "conflict"


class Unavailable(VaultError):
    """A disk, lock, model, program or server cannot be used just now."""

    code = "unavailable"
