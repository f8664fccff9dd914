"""A server's log: one JSON object a line, on stderr. It holds no question, header or key."""

import json
import logging
import re
from datetime import UTC, datetime

from tieout.domain.runs import REQUEST_ID
from tieout.settings import Settings

_PASSWORD = re.compile(r"(://[^\s:/@]*:)[^\s@]+@")


class _AsJson(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__()
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": self._scrubbed(record.getMessage()),
            "request_id": REQUEST_ID.get(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["traceback"] = self._scrubbed(self.formatException(record.exc_info))
        return json.dumps(entry)

    def _scrubbed(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[key]")
        return _PASSWORD.sub(r"\1[key]@", text)


def start(settings: Settings, level: int = logging.INFO) -> None:
    """Other libraries are heard only when they warn."""
    keys = [value for name, value in settings.vendor_variables if name.endswith("_KEY")]
    handler = logging.StreamHandler()
    handler.setFormatter(_AsJson(list(filter(None, [settings.api_key, settings.newsapi_key, *keys]))))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("tieout").setLevel(level)
