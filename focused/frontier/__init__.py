"""Which link is fetched next, and when."""
