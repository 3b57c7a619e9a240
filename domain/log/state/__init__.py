"""An encounter as its entries leave it."""
