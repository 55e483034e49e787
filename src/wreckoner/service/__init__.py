"""Open encounters, seats, saved sheets and background jobs, independent of any web framework."""
