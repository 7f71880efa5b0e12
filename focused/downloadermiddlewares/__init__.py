"""The limits of a crawl, as downloader middlewares that also work in any other Scrapy project."""
