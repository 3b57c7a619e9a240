"""The shelf, the samples and a campaign's own content, and checking what a GM writes."""
