"""Refuses new content that the referee would take, but that could never work.

It is asked when something is written, and is no part of `decide`: what is stored already plays and verifies as it did.
"""
