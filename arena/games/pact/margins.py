"""How far one player is from another, in words."""

from collections.abc import Sequence

from arena.games.pact.events import Eliminated, Scored
from arena.ranking import Standing
from arena.text import counted


def gap(lead: int, rival: str) -> str:
    """'2 points ahead of Bo', '1 point behind Bo' or 'level with Bo'."""
    if not lead:
        return f"level with {rival}"
    return f"{counted(abs(lead), 'point')} {'ahead of' if lead > 0 else 'behind'} {rival}"


def distance_to_line(rows: Sequence[Standing], me: str, going: int) -> str:
    """To the cut if so many are going, or else to the lead. `rows` are best first."""
    place = next(number for number, row in enumerate(rows) if row.player == me)
    staying = len(rows) - going if going else 1
    is_ahead = place < staying
    other = rows[staying if is_ahead else staying - 1]
    if going:
        who = "the highest below" if is_ahead else "the lowest above"
        rival = f"{other.player}, {who} the next cut's line"
    else:
        rival = f"{other.player}, {'who is second' if is_ahead else 'the leader'}"
    lead = rows[place].score - other.score
    tiebreak = "" if lead else f", and {'ahead' if is_ahead else 'behind'} on the tiebreak"
    return gap(lead, rival) + tiebreak


def missed_by(gone: Eliminated, scored: Scored) -> tuple[int, str]:
    """How far a player fell short of the last to stay in: in points, and as 'by 2 points'."""
    totals = {row.player: row.total for row in scored.scores}
    points = totals[gone.behind] - totals[gone.player]
    return points, f"by {counted(points, 'point')}" if points else f"on {gone.decided_by} alone"
