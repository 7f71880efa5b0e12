"""The limit on regions: China's places, and where an address or a page lies."""
