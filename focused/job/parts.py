"""The parts of a job that its commits, orders and reviews all work on."""

from typing import NamedTuple

from focused.frontier.admission import Admission
from focused.frontier.frontier import Frontier
from focused.frontier.paths import Paths
from focused.job.events import Events
from focused.job.model import Model
from focused.job.run import Run
from focused.store import Store


class Parts(NamedTuple):
    store: Store
    run: Run
    model: Model
    frontier: Frontier
    admission: Admission
    paths: Paths
    events: Events
