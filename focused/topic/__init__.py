"""What a crawl is looking for, and how well a page or an anchor fits it."""

from focused.topic.spec import TopicSpec, dump_words, load_spec, parse_spec, parse_words
from focused.topic.suggest import suggest_words
from focused.topic.topic import Topic

__all__ = ["Topic", "TopicSpec", "dump_words", "load_spec", "parse_spec", "parse_words", "suggest_words"]
