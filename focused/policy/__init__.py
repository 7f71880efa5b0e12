"""Rules on what may be fetched and kept, and when."""
