from tournament.models.calls import ModelCall
from tournament.models.coaching import Answer, Message
from tournament.models.jobs import Job
from tournament.models.ledger import Account, Transfer
from tournament.models.matches import Decision, Match, Window
from tournament.models.seats import Seat
from tournament.models.tournaments import Pace, Phase, Tournament
from tournament.models.users import User

__all__ = [
    "Account",
    "Answer",
    "Decision",
    "Job",
    "Match",
    "Message",
    "ModelCall",
    "Pace",
    "Phase",
    "Seat",
    "Tournament",
    "Transfer",
    "User",
    "Window",
]
