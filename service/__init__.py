"""The running service: stores, seats, the API, pages, notices and the command line."""
