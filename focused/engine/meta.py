"""Every key that the suite puts into `Request.meta`, and the signal that it sends."""

LEASE = "focused_lease"  # the frontier's lease, on each request that the topic spider makes
REFUSAL = "focused_refusal"  # a downloader middleware drops the page, but leaves its links to the tunnel
TUNNEL = "focused_tunnel"  # for other spiders: the dropped pages in a row before this request
SAMPLE = "focused_sample"  # marks a page that the user named, or its robots.txt; the value is its host
REPLAY = "focused_replay"  # a response that is at hand already
ROBOTS = "focused_robots"  # marks a request for robots.txt
SUBREQUEST = "focused_subrequest"  # names the middleware that waits for the answer
FOREIGN = "focused_foreign"  # marks a subrequest that goes to another site, and so without a login
JAR = "focused_jar"  # the cookies that a request is sent with, and that its answer adds to
SCRIPTED = "focused_scripted"  # what was found by running the page's scripts
CHALLENGE = "focused_challenge"  # the HTTP challenge that a request answers
CHOSEN_PROXY = "focused_proxy"  # marks a request whose proxy is our choice, not its spider's
ADDRESSES = "focused_addresses"  # the IP addresses that passed the limits, to which the request is pinned
UNRESOLVED = "focused_unresolved"  # why its host has no address, so that only the HTTP cache may answer

# robots.txt was fetched and parsed. Arguments: host (str), delay (float, 0 if none), sitemaps (list of str).
robots_read = object()
