"""The table's business, beside the rules: rights, plans, secrets, disputes and rollback."""
