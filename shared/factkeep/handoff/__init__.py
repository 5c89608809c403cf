"""Session handoff: an agent's log becomes a redacted, verifiable `hotmem-handoff-v1` package."""
