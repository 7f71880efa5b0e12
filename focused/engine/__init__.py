"""What the components of one crawl share: its context, meta keys, subrequests and pages."""
