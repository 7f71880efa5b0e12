"""The region limit: China's places, and which one an IP address or a page belongs to."""
