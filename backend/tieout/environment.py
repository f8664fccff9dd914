"""The environment of the processes that Tieout starts."""

import os

PARENT_VARIABLE = "_TIEOUT_PARENT"  # the id of the process that a tool server must not outlive


def without_keys() -> dict[str, str]:
    """This process's variables, less every model's key."""
    return {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
