"""Play a match from Python, with stock bots, models, or code of your own as players."""

from nightpact._play import env, play
from nightpact.matches.own_bots import BotError
from nightpact.matches.turn import Turn

__all__ = ["BotError", "Turn", "env", "play"]
