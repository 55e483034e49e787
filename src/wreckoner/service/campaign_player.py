"""Opens the campaign session of a seat."""

from wreckoner.errors import Refusal
from wreckoner.service.application import Application
from wreckoner.service.campaign_session import CampaignSession
from wreckoner.service.errors import NotFoundError
from wreckoner.service.seats import Seat

CAMPAIGN_GONE_MESSAGE = "This campaign is gone from the server, or cannot be read. Wait for the GM."


async def open_seat_campaign(application: Application, seat: Seat) -> CampaignSession:
    """Return the refreshed session of `seat.campaign`. Raised errors contain no file path."""
    try:
        await application.campaigns.open_session(seat.campaign).refresh_status()
        return application.campaigns.open_session(seat.campaign)
    except Refusal:
        raise NotFoundError("campaign_gone", CAMPAIGN_GONE_MESSAGE) from None
