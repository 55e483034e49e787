"""Authentication, authorization and rate limits for every request and socket."""
