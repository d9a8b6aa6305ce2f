"""Saved agents for tests."""

from arena.games import find_game
from arena.red_lines import TypedLine
from tournament.saved_agents import editing

WARY = [TypedLine("betray", when=["betrayed_me"]), TypedLine("honor")]


def playbooks(temperament="Mirror", orders=("Be bold.",), red_lines=WARY, game="pact"):
    return {game: editing.read_playbook(find_game(game), temperament, orders, red_lines)}


def marlowe(coach, name="Marlowe", **playbook):
    return editing.create_agent(
        coach, name=name, emblem="teal star", persona="Dry.", playbooks=playbooks(**playbook)
    )
