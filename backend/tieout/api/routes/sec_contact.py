"""The SEC contact. A caller can supply one that is missing, and can never read or replace one."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tieout import contact
from tieout.api.common import TheResearcher
from tieout.domain.errors import Conflict
from tieout.settings import Settings

router = APIRouter(tags=["Service"])


class ContactState(BaseModel):
    is_set: bool
    is_wanted: bool = Field(description="The server would take one, and its user has not declined to give it.")


class NewContact(BaseModel):
    contact: str = Field(max_length=1_000, description="A name and an e-mail address. The SEC alone is sent them.")


@router.get("/sec-contact")
async def sec_contact(researcher: TheResearcher) -> ContactState:
    """Whether the server has the contact that the SEC requires."""
    return _state(researcher.settings)


@router.put("/sec-contact")
async def give_sec_contact(body: NewContact, researcher: TheResearcher) -> ContactState:
    """Give the server the contact that it lacks. It is remembered, and used from the next request on."""
    settings = researcher.settings
    if not contact.can_be_given(settings):
        raise Conflict(
            "contact_not_wanted",
            "This server has a contact already, or reads a data folder, or works through other machines. Whoever "
            "runs it can set one, with TIEOUT_SEC_CONTACT or `tieout contact`.",
        )
    contact.remember(settings, body.contact)  # with no await since the check, so that the first caller's stands
    return _state(settings)


def _state(settings: Settings) -> ContactState:
    return ContactState(is_set=bool(contact.current(settings)), is_wanted=contact.is_to_be_asked(settings))
