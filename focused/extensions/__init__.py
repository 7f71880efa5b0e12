"""Extensions that report on a crawl."""
