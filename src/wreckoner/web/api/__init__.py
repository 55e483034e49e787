"""The HTTP API. The bearer token is a link's secret, which determines the view and the permissions."""

from wreckoner.web.api.app import create_api

__all__ = ["create_api"]
