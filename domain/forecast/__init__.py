"""Playing an encounter many times over, without a log."""
