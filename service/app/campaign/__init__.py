"""A campaign between its encounters: the roster, drafts and forecasts."""
