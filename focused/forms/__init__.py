"""HTML forms, and a site's search form as a source of links."""
