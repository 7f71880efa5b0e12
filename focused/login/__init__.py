"""Logging in to a site, and staying logged in."""
