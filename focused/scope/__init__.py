"""Where a crawl may go: domains, depth, patterns, networks, robots.txt, traps and the tunnel."""
