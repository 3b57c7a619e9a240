"""What every rule works with: the referee, quotes, checks and the count."""
