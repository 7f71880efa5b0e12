"""What the components of one crawl share: its context, meta keys and pages."""
