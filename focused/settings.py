"""The place to tune a crawl. Each commented line shows a default; docs/settings.md has the details.

A topic file's [settings] table overrides this file, and `-s NAME=VALUE` overrides both.
"""

BOT_NAME = "focused"
ADDONS = {"focused.addon.Addon": 100}
COMMANDS_MODULE = "focused.commands"
SPIDER_MODULES = ["focused.spiders"]
NEWSPIDER_MODULE = "focused.spiders"

# --- What is kept ---------------------------------------------------------------------------------
# Pages whose relevance (0 to 1) is lower are dropped. 0 keeps everything.
# FOCUSED_THRESHOLD = 0.5
# The import path of your own score(page, relevance), which returns the page's relevance.
# FOCUSED_SCORER = None
# How many dropped pages in a row may still have their links followed.
# FOCUSED_TUNNEL = 3
# "keep" keeps pages whose main text repeats that of a kept page.
# FOCUSED_DUPLICATES = "drop"
# The kinds that become items: "article", "list", "attachment", "media". Empty means all but lists.
# FOCUSED_KINDS = []
# A date such as "2024-09-01", or an age such as "30d". Pages published earlier are dropped.
# FOCUSED_SINCE = None
# Such as ["zh"]. Empty allows any.
# FOCUSED_LANGUAGES = []
# Any of "image", "audio" and "video": listed as items, judged by the words around them.
# FOCUSED_MEDIA = []

# --- Where the crawl may go -----------------------------------------------------------------------
# Domain suffixes such as ["edu.cn"], or ["*"]. Empty means the seeds' own domains.
# FOCUSED_DOMAINS = []
# CIDR blocks or countries such as ["CN"]. Empty means public addresses, and the seeds' own.
# FOCUSED_NETWORKS = []
# Regular expressions. A URL must match one of the first list, if it has any, and none of the second.
# FOCUSED_ALLOW = []
# FOCUSED_DENY = []
# The most links from a seed, and the most segments in a URL path. 0 is no limit.
# DEPTH_LIMIT = 0
# FOCUSED_PATH_DEPTH = 20

# --- When it ends ---------------------------------------------------------------------------------
# For each run, and for the whole job. 0 is no limit.
# CLOSESPIDER_PAGECOUNT = 0
# CLOSESPIDER_TIMEOUT = 0
# FOCUSED_MAX_PAGES = 0
# FOCUSED_MAX_BYTES = 0

# Stop when under 1% of recent fetches are kept. The job can still be resumed.
# FOCUSED_STOP_WHEN_DRY = False

# --- Politeness -----------------------------------------------------------------------------------
# Set USER_AGENT to one that says who you are, and how a site's owner can reach you.
# Seconds between requests to one host. A site's Crawl-delay, or its slowness, lengthens it.
# DOWNLOAD_DELAY = 1.0
# AUTOTHROTTLE_ENABLED = True
# CONCURRENT_REQUESTS_PER_DOMAIN = 2
# CONCURRENT_REQUESTS = 32
# A connection stays idle while much better links wait on their host's delay. True uses every
# connection, which takes less time and many more fetches.
# FOCUSED_FILL_CONNECTIONS = False

# Bytes a second, such as "2MB". 0 is no limit.
# FOCUSED_BANDWIDTH = 0

# --- Faults ---------------------------------------------------------------------------------------
# DOWNLOAD_TIMEOUT = 30
# RETRY_TIMES = 3
# How many seconds to wait for a failing host before the crawl may end without it.
# FOCUSED_PATIENCE = 600

# --- Pages behind scripts and forms ---------------------------------------------------------------
# "auto" runs the scripts of pages that are empty without them, in Chromium.
# FOCUSED_RENDER = "never"
# Submit the guide words to each site's own search form.
# FOCUSED_FIND_FORMS = False
# Such as "http://proxy.example:3128".
# FOCUSED_PROXY = None

# --- What the job stores --------------------------------------------------------------------------
# Where jobs go when JOBDIR is not given.
# FOCUSED_JOBS = "jobs"
# "postgresql://USER@HOST/DATABASE" lets many workers share the job.
# FOCUSED_STORE = None
# Which responses go into WARC files: "kept", "all" or "none".
# FOCUSED_ARCHIVE = "kept"
# Which are also saved as plain files: "none", "attachments", "kept" or "all".
# FOCUSED_MIRROR = "none"
# Seconds between checkpoints, and between visits to a list page when recrawling.
# FOCUSED_CHECKPOINT_INTERVAL = 3600
# FOCUSED_REVISIT = 86400

# Apprise URLs that get a digest of each recrawl's changes, such as "${DIGEST_ADDRESS}".
# FOCUSED_NOTIFY = []
