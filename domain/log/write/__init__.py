"""From a declaration to its entries."""
