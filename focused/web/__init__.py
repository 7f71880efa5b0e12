"""The console: a JSON API over jobs' folders, and the pages that use it."""
