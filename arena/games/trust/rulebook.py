"""The rules in words, made from the game's own numbers."""

from arena.games.trust.rules import (
    ANONYMOUS_FROM,
    LAST_STANDING,
    MINIMUM,
    OPENING_BANK,
    PROFIT,
    Service,
    TrustOptions,
    dollars,
)
from arena.text import counted


def rulebook(options: TrustOptions, seats: int) -> str:
    least = {service: dollars(amount) for service, amount in MINIMUM.items()}
    secret = {service: dollars(amount) for service, amount in ANONYMOUS_FROM.items()}
    limit = "" if options.is_endless else f" after round {options.rounds}, or"
    truce = " There is a truce in round 1: nobody can order a kill." if options.truce else ""
    return "\n\n".join(
        (
            f"Trust has {seats} players. Each starts with a bank of {dollars(OPENING_BANK)}, and"
            f" earns a profit of {dollars(PROFIT)} a round that must all go to rivals. The match"
            f" ends{limit} once {LAST_STANDING} or fewer are left. The richest survivor wins, and"
            " equals share the win. The others rank by how long they lasted, then by bank, so if"
            " all die the richest of the last victims wins. The dead can't act, talk or return."
            " To leave is to give up for good, whatever a rival may tell you."
            f" {options.calendar.in_words()}",
            "A round has four stages. In each window, all players move at once and may talk. Your"
            " actions are judged in the order written. Promises bind nobody.\n"
            "1. Report. Every bank is announced. You learn the total that you received last"
            " round, but not from whom.\n"
            f"2. Discussion ({counted(options.discussion_windows, 'window')}, or until all send"
            " ready in the same one). Make secret requests of the syndicate, which is no player.\n"
            "3. Banking (1 window). Allocate your profit in secret. What you leave is split"
            " evenly among all your living rivals, and the syndicate keeps the odd dollars. Your"
            " bank can never be given away.\n"
            "4. Processing. Profits are paid, requests are charged whether or not they work, and"
            " the syndicate acts.",
            f"The syndicate will protect anyone, you included (at least {least[Service.PROTECT]}),"
            f" spy on a rival (at least {least[Service.SPY]}) or kill a rival (at least"
            f" {least[Service.KILL]}). Each payer must meet the minimum alone. You can hold one"
            " request of each kind, and a new one replaces the old; an amount of 0 cancels it."
            " Together they can't cost more than your bank at the report."
            f" They last one round.{truce}",
            "Everyone's payments for the same service and target form a pool. Spying or killing"
            " works only if its pool is larger than the target's protect pool, which counts in"
            " full against both and is never announced. The target and payers of a success are"
            f" named in public. But a spy pool of {secret[Service.SPY]} or more goes unannounced,"
            f" and a kill pool of {secret[Service.KILL]} or more hides its payers. Only the payers"
            " hear of a failure. As the round ends, each payer of a spy that worked sees the"
            " target's bank, requests and allocations, and who gave the target how much. Kills"
            " happen together, so a victim's requests and allocations still count. Nobody inherits"
            " a bank.",
        )
    )
