"""The campaign state between encounters: the roster, the workshop, the calendar and the ledger."""

from wreckoner.campaign.campaign import Campaign
from wreckoner.campaign.reports import CampaignResult, CampaignStatus, PlayerCampaignStatus

__all__ = ["Campaign", "CampaignResult", "CampaignStatus", "PlayerCampaignStatus"]
