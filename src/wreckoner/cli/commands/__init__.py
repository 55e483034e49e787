"""The subcommands that are not generated from a command struct."""
