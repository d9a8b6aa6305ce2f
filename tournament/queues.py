"""Celery's queues."""

from typing import Final

MAIN_QUEUE: Final = "main"
# For what a coach is waiting on, so that it never stands behind a night's moves.
COACHING_QUEUE: Final = "coaching"
QUEUES: Final = (MAIN_QUEUE, COACHING_QUEUE)
