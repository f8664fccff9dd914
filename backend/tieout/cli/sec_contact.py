"""Asks for the SEC contact when work first needs it; and the command contact, which shows or changes it."""

import sys
from argparse import Namespace
from collections.abc import Callable
from typing import TypeVar

from tieout import contact
from tieout.domain.errors import ContactNeeded, InvalidRequest, StoreError
from tieout.settings import Settings

Result = TypeVar("Result")
WHY = (
    "This needs the SEC, which requires a name and an e-mail address with every request.\n"
    "They are kept on this machine, and sent to the SEC only. Press Enter to go on without the SEC."
)
PROMPT = "Your name and e-mail address: "


def asking_if_needed(settings: Settings, arguments: Namespace, work: Callable[[bool], Result]) -> Result:
    """`work` is told whether to stop where it needs the contact. If it does stop, it is done again after the asking."""
    is_a_person = not arguments.json and all(each and each.isatty() for each in (sys.stdin, sys.stdout, sys.stderr))
    try:
        return work(is_a_person and contact.is_to_be_asked(settings))
    except ContactNeeded:
        pass
    try:
        _ask(settings)
    except StoreError as error:
        print(f"tieout: {error}", file=sys.stderr)
    except EOFError:  # no reply, so it is asked another time
        print(file=sys.stderr)
    return work(False)


def _ask(settings: Settings) -> None:
    print(WHY, file=sys.stderr)
    while typed := input(PROMPT).strip():
        try:
            contact.remember(settings, typed)
        except InvalidRequest as error:
            print(error, file=sys.stderr)
        else:
            print("Remembered. `tieout contact` shows or changes it.\n", file=sys.stderr)
            return
    contact.decline(settings)
    print("You will not be asked again. `tieout contact` sets it later.\n", file=sys.stderr)


def show_or_change(arguments: Namespace) -> int:
    settings = Settings.load()
    if arguments.forget and arguments.words:
        raise InvalidRequest("bad_flags", "Give a contact or --forget, and not both.")
    if arguments.forget:
        contact.forget(settings)
    elif arguments.words:
        contact.remember(settings, " ".join(arguments.words))
    if not (given := contact.current(settings)):
        print("No SEC contact is set. To set one: tieout contact YOUR NAME AND E-MAIL ADDRESS")
    else:
        origin = "TIEOUT_SEC_CONTACT, which wins over a remembered one" if settings.sec_contact else "remembered"
        print(f"The SEC contact is {contact.as_header(given) or 'not a name and an e-mail address'} ({origin}).")
    return 0
