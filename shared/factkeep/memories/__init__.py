"""Memories, their texts and the assertion ledger."""
