"""Errors, split by who can mend them. Each message gives the cause and the remedy."""


class TieoutError(Exception):
    """`code` is stable and meant for programs; `message` is meant for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class InvalidRequest(TieoutError):
    """The caller has to change the call or a setting."""


class NotFound(InvalidRequest):
    """The caller named something that is not stored."""


class Conflict(InvalidRequest):
    """The call does not suit the state that its run is in."""


class Busy(TieoutError):
    """There is no room for more work; the same call may work later."""


class StoreError(TieoutError):
    """The store cannot be read or written."""


class Stopped(TieoutError):
    """A brief was paused or cancelled before its end."""


class ClaimLost(Stopped):
    """The run that was being written is no longer this process's."""


class MissingData(TieoutError):
    """The source answered, and does not hold what is needed."""


class SourceUnavailable(TieoutError):
    """The source refused or could not be reached; the same call may work later."""


class ToolServerDown(TieoutError):
    """The MCP server could not be started or revived."""


class ContactNeeded(Exception):
    """Stops work that needs the SEC contact, for a front that can ask for it. Nothing of the work is stored."""


class Withheld(Exception):
    """One figure does not apply, or cannot be given honestly. The text is the reason."""


class NotFiled(Withheld):
    """No standard tag gives it. The company may have it under one of its own."""


class StoppedPaying(Withheld):
    """Its past dividends say nothing of what it pays now."""
