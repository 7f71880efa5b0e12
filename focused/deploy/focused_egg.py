"""The settings module of the checkout's egg, where setup.py puts it at the top, outside the package.

scrapyd adds an egg at the end of `sys.path`. A node has focused installed, for its dependencies,
and that copy would run in place of the code and the settings that were deployed.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

from focused.settings import *  # noqa: F403
