"""The roster and drafts."""
