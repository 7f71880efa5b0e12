"""A generated campus on loopback, for trying the crawler with no network."""
