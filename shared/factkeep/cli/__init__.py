"""The `factkeep` command."""
