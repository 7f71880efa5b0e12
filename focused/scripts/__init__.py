"""Finds the links and text that a page writes with JavaScript, by running it without a browser.

`needs` checks cheaply whether a page hides something, such as a pager without URLs. `filling` then runs its
scripts in `engine`, fetching script files and data through `downloads`. `completion` merges the result into
the page, and works out the request for the list's next page, called a `Turn`.
"""
