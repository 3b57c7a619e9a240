"""Notices: telling seats and their table what happened, through a durable outbox."""
