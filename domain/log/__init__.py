"""Entries, their hash chain and dice chain, rollback and the audit."""
