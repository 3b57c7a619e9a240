"""The log format: entries, their two chains, and an export."""
