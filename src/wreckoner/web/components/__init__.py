"""Components that several pages share: the question prompt, the log and the unit card."""
