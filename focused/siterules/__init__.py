"""A site's own rules: what to follow, read, extract and keep there."""
