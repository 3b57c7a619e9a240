"""The story and the field as text to paste or send."""
