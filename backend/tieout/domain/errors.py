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


class MissingData(TieoutError):
    """The source answered, and does not hold what is needed."""


class SourceUnavailable(TieoutError):
    """The source refused or could not be reached; the same call may work later."""


class ToolServerDown(TieoutError):
    """The MCP server could not be started or revived."""


class Withheld(Exception):
    """One figure does not apply, or cannot be given honestly. The text is the reason."""
