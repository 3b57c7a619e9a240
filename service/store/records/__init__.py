"""What is kept outside the logs."""
