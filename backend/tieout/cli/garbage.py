"""Keeps the garbage collector off while a command starts.

The libraries' imports make a great many objects and almost no garbage. Not scanning them, as they are made and again at
exit, saves a quarter of a cold `ask`.
"""

import gc


def pause() -> None:
    gc.disable()


def resume() -> None:
    """For a command that runs long, and before exit. What exists by now is never scanned."""
    gc.freeze()
    gc.enable()
