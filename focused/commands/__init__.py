"""The commands that the project adds to `scrapy`. Each imports what it needs only when it runs."""
