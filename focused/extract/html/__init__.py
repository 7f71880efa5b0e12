"""HTML: main text, headline, date and links, from one parse and one walk."""

from focused.extract.html.extractor import HtmlExtractor

__all__ = ["HtmlExtractor"]
