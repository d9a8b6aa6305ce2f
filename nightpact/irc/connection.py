"""The connection: it logs in, joins, paces the host's lines, and comes back when it is dropped."""

import logging
import socket
import ssl
import time
from collections import deque
from collections.abc import Callable
from typing import Final

from irc.client import Event, NickMask, Reactor, ServerConnectionError, ServerNotConnectedError
from jaraco.stream.buffer import LenientDecodingLineBuffer

from agents.llm.faults import back_off
from arena.text import one_line, shortened
from nightpact.irc.channel import USUAL_CASES
from nightpact.irc.commands import Stage
from nightpact.irc.host import Host
from nightpact.irc.settings import Settings

log = logging.getLogger(__name__)

# Lines that may go at once, and that may be unconfirmed.
BURST: Final = 4
# Seconds of silence before a ping is sent, and before the game's timers stop.
KEEP_ALIVE: Final = 15
DOUBT: Final = 20
# Seconds to wait for any answer from the server.
PATIENCE: Final = 60
# After this many seconds without trouble, the back-off starts again from its shortest.
STEADY: Final = 60
# In seconds: how long the JOIN that completes a change of host may take to follow its QUIT.
_REJOIN: Final = 1
# Seconds to wait for input in each pass of the loop.
_POLL: Final = 0.02
_LONGEST_INPUT: Final = 2**16
_TOKEN: Final = "nightpact"
_NOT_IRC: Final = "The server sent a line that is not IRC."

# How many arguments each kind of line needs after its target.
_SHAPES: Final = {
    "join": 0,
    "part": 0,
    "nick": 0,
    "welcome": 0,
    "kick": 1,
    "chghost": 1,
    "whoreply": 5,
}
# A message was dropped: for a mode of its target's, or (707) for going to too many targets.
_UNDELIVERED: Final = ("404", "477", "486", "493", "531", "707", "716")
_NICK_TAKEN: Final = ("nicknameinuse", "nickcollision", "unavailresource")
_LOGIN_REFUSED: Final = ("login_failed", "saslfail", "nicklocked", "sasltoolong", "saslaborted")


class Dropped(Exception):
    """The connection is of no more use. The message is one line."""


class Refused(Dropped):
    """The server has turned down something that the settings ask for."""


class Connection:
    def __init__(self, settings: Settings, host: Host, on_join: Callable[[str], None]) -> None:
        self.settings = settings
        self.host = host
        self.on_join = on_join
        self.has_joined = False
        self.is_closing = False

    def close(self) -> None:
        self.is_closing = True

    def run(self) -> None:
        """Until it is closed. Only a failure before the first join is raised."""
        failures = 0
        while not self.is_closing:
            began = time.monotonic()
            try:
                _Session(self).run()
            except Dropped as cause:
                if not self.has_joined:
                    raise
                self.host.outbox.recall()
                failures = 1 if time.monotonic() - began > STEADY + PATIENCE else failures + 1
                log.warning("%s Trying again in %g s.", cause, back_off(failures))
                again_at = time.monotonic() + back_off(failures)
                while time.monotonic() < again_at and not self.is_closing:
                    time.sleep(_POLL)


class _Session:
    """One socket's life. Each has its own reactor, since a broken login leaves handlers behind."""

    def __init__(self, connection: Connection) -> None:
        self.connection, self.settings, self.host = connection, connection.settings, connection.host
        self.reactor = Reactor()
        self.irc = self.reactor.server()
        # Others' clients may send any bytes, and the usual buffer raises on those.
        self.irc.buffer_class = LenientDecodingLineBuffer
        self.events: deque[Event] = deque()
        self.reactor.add_global_handler("all_events", self._note, -100)

        self.nick = self.settings.nick
        self.nicks_tried = self.kicks = 0
        self.is_logged_in = self.is_welcome = self.is_inside = self.has_chghost = False
        # A QUIT that may be the first half of a change of host.
        self.half_quit: Event | None = None
        # Until the channel's roll has been taken: its rows, and what was said meanwhile.
        self.roll: list[tuple[str, str]] = []
        self.early: deque[Event] = deque(maxlen=100)

        self.now = self.heard_at = self.free_at = self.nick_asked_at = time.monotonic()
        self.kicked_at = self.now
        self.join_at: float | None = None
        self.pinged_at: float | None = None
        self.inside_by = self.now + PATIENCE

    def run(self) -> None:
        self._connect()
        try:
            while not self.connection.is_closing:
                self._read()
                before, self.now = self.now, time.monotonic()
                while self.events:
                    self.heard_at = self.now
                    self._handle(self.events.popleft())
                self._keep_up()
                if self.is_inside and not self.half_quit:
                    if self.now - self.heard_at < DOUBT:
                        self.host.tick(self.now - before)
                    self._send()
        except ServerNotConnectedError:
            raise Dropped("The server closed the connection.") from None
        finally:
            self.irc.disconnect("Closing down" if self.connection.is_closing else "")

    def _connect(self) -> None:
        settings = self.settings

        def open_socket(address: tuple[str, int]) -> socket.socket:
            # The library's own factory has no timeout, and tries only one family of addresses.
            plain = socket.create_connection(address, timeout=PATIENCE / 2)
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            tls = settings.tls
            return tls.wrap_socket(plain, server_hostname=settings.server) if tls else plain

        try:
            self.irc.connect(
                settings.server,
                settings.port,
                self.nick,
                password=settings.password,
                username="nightpact",
                ircname="Trust, by Nightpact",
                connect_factory=open_socket,
                sasl_login=settings.account,
            )
        except ServerConnectionError as error:
            raise _unreachable(f"{settings.server}:{settings.port}", error.__cause__) from None
        except ServerNotConnectedError:
            raise Dropped("The server closed the connection.") from None

    def _note(self, connection: object, event: Event) -> None:
        if event.type == "cap":
            # Some servers end the list with a space, which the library's login trips on.
            event.arguments = [argument.strip() for argument in event.arguments]
        self.events.append(event)

    def _read(self) -> None:
        try:
            self.reactor.process_once(_POLL)
        except (AttributeError, IndexError, TypeError, ValueError):
            # The lines after it are lost, and one may have been a change of nick.
            raise Dropped(_NOT_IRC) from None
        if len(self.irc.buffer) > _LONGEST_INPUT:
            raise Dropped(_NOT_IRC)

    def _keep_up(self) -> None:
        is_late = self.pinged_at and self.now - self.pinged_at > PATIENCE
        if is_late or (not self.is_inside and self.now > self.inside_by):
            raise Dropped("The server has stopped answering.")
        if self.half_quit and self.now - self.heard_at > _REJOIN:
            self.host.depart(self.half_quit.source.nick)
            self.half_quit = None
        if self.join_at and self.now >= self.join_at:
            self.join_at = None
            self.irc.join(self.settings.channel, self.settings.key)
        # In a game, a change would send orders to whoever took the nick that was given up.
        wants_nick = (
            self.is_inside and self.host.stage is Stage.STOPPED and self.nick != self.settings.nick
        )
        if wants_nick and self.now - self.nick_asked_at > STEADY:
            self.nick_asked_at = self.now
            self.irc.nick(self.settings.nick)

    def _send(self) -> None:
        """A ping follows each few lines. Its answer proves that the server has dealt with them."""
        outbox, pace = self.host.outbox, self.settings.pace
        self.free_at = max(self.free_at, self.now - (BURST - 1) * pace)
        while not self.pinged_at and self.free_at <= self.now:
            if outbox.unconfirmed < BURST and (line := outbox.take()):
                self.irc.privmsg(*line)
            elif outbox.unconfirmed or self.now - self.heard_at > KEEP_ALIVE:
                self.pinged_at = self.now
                self.irc.ping(_TOKEN)
            else:
                return
            self.free_at += pace

    def _handle(self, event: Event) -> None:
        if event.type == "all_raw_messages" or self._completes_change_of_host(event):
            return
        if event.type == "disconnect":
            hint = "" if self.is_welcome else " Check NIGHTPACT_IRC_PORT and NIGHTPACT_IRC_TLS."
            raise Dropped(f"The server closed the connection.{hint}")
        if event.type == "error":
            raise Dropped(f"The server closed the connection: {_reason(event)}.")
        if _is_cut_short(event):
            raise Dropped(_NOT_IRC)
        if not self.is_welcome:
            self._log_in(event)
        elif event.type == "cap":
            self.has_chghost |= event.arguments == ["ACK", "chghost"]
        elif event.type == "pong" and self.pinged_at:
            self.pinged_at = None
            self.host.outbox.confirm()
        elif event.type == "nick" and self._same(event.source.nick, self.nick):
            self.nick = event.target
            if self.is_inside:
                self.host.take_nick(self.nick)
        elif self.is_inside:
            self._follow(event)
        else:
            self._join(event)

    def _log_in(self, event: Event) -> None:
        self.is_logged_in |= event.type == "saslsuccess"
        if event.type in _LOGIN_REFUSED:
            raise Refused(
                f"The server refused the SASL login: {_reason(event)}. Check"
                " NIGHTPACT_IRC_SASL_ACCOUNT and NIGHTPACT_IRC_SASL_PASSWORD."
            )
        if event.type in _NICK_TAKEN and self.nicks_tried < 9:
            self.nicks_tried += 1
            # No longer than the first, which may be at the server's limit.
            self.nick = f"{self.settings.nick[:-1] or self.settings.nick}{self.nicks_tried}"
            self.irc.nick(self.nick)
        elif event.type in (*_NICK_TAKEN, "erroneusnickname"):
            raise Refused(f"The server refused the nick: {_reason(event)}. Set NIGHTPACT_IRC_NICK.")
        elif event.type in ("passwdmismatch", "yourebannedcreep", "nopermforhost"):
            raise Refused(f"The server refused the connection: {_reason(event)}.")
        elif event.type == "welcome":
            if self.settings.account and not self.is_logged_in:
                raise Refused("The server has no SASL. Unset the NIGHTPACT_IRC_SASL settings.")
            self.is_welcome, self.nick, self.join_at = True, event.target, self.now
            self.irc.cap("REQ", "chghost")

    def _join(self, event: Event) -> None:
        channel = self.settings.channel
        if event.type == "join" and self._same(event.source.nick, self.nick):
            if self._same(event.target, channel):
                self.roll = []
                self.irc.who(channel)
        elif event.type == "whoreply":
            _, user, host, _, nick, *_ = event.arguments
            if not self._same(nick, self.nick):
                self.roll.append((nick, f"{user}@{host}"))
        elif event.type == "endofwho":
            cases = getattr(self.irc.features, "casemapping", USUAL_CASES)
            self.host.return_to(self.nick, self.roll, str(cases).lower())
            self.is_inside = self.connection.has_joined = True
            self.connection.on_join(self.nick)
            for said in self.early:
                if (said.source.nick, said.source.userhost) in self.roll:
                    self._follow(said)
            self.early.clear()
        elif event.type in ("pubmsg", "privmsg"):
            self.early.append(event)
        elif event.type == "kick":
            self._follow(event)
        elif self._is_complaint_about(event, channel) and event.type != "cannotsendtochan":
            raise Refused(
                f"Can't join {channel}: {_reason(event)}. Check NIGHTPACT_IRC_CHANNEL and"
                " NIGHTPACT_IRC_CHANNEL_KEY."
            )

    def _follow(self, event: Event) -> None:
        source, host = event.source or NickMask(""), self.host
        is_here = self._same(event.target or "", self.settings.channel)
        if event.type in ("nick", "part", "quit") and source.userhost:
            # A server may put a cloak on without a word.
            host.change_host(source.nick, source.userhost)
        if event.type == "privmsg" and source.userhost and self._same(event.target, self.nick):
            host.hear(source.nick, source.userhost, event.arguments[0], in_private=True)
        elif event.type == "pubmsg" and source.userhost and is_here:
            host.hear(source.nick, source.userhost, event.arguments[0], in_private=False)
        elif event.type == "join" and is_here:
            host.arrive(source.nick, source.userhost)
        elif event.type == "nick":
            host.rename(source.nick, event.target)
        elif event.type == "chghost":
            host.change_host(source.nick, f"{event.target}@{event.arguments[0]}")
        elif event.type == "quit" and event.arguments == ["Changing host"] and not self.has_chghost:
            self.half_quit = event
        elif event.type == "quit" or (event.type in ("part", "kick") and is_here):
            nick = event.arguments[0] if event.type == "kick" else source.nick
            if self._same(nick, self.nick):
                self._rejoin_later()
            else:
                host.depart(nick)
        elif getattr(event.type, "code", "") in _UNDELIVERED and event.arguments:
            target = _refused_target(event)
            log.warning("A line to %s was refused: %s.", one_line(target), _reason(event))
            host.fail_to_reach(target, _reason(event))

    def _completes_change_of_host(self, event: Event) -> bool:
        """Without chghost, a server shows one as a QUIT and, on the very next line, a JOIN.

        Servers mark the words of a user's own QUIT, so nobody can give this reason.
        """
        if not (before := self.half_quit):
            return False
        self.half_quit, nick = None, before.source.nick
        is_join = event.type == "join" and not _is_cut_short(event)
        if is_join and event.source.nick == nick and event.source.userhost:
            self.host.change_host(nick, event.source.userhost)
            return True
        self.host.depart(nick)
        return False

    def _rejoin_later(self) -> None:
        self.kicks = 1 if self.now - self.kicked_at > STEADY else self.kicks + 1
        self.is_inside, self.kicked_at = False, self.now
        self.join_at = self.now + back_off(self.kicks)
        self.inside_by = self.join_at + PATIENCE
        self.host.outbox.recall()
        log.warning("Put out of the channel. Joining again in %g s.", back_off(self.kicks))

    def _is_complaint_about(self, event: Event, name: str) -> bool:
        code = getattr(event.type, "code", "")
        is_error = code.isdigit() and code[0] in "459"
        return is_error and any(self._same(word, name) for word in event.arguments[:1])

    def _same(self, one: str, other: str) -> bool:
        return self.host.channel.fold(one) == self.host.channel.fold(other)


def _is_cut_short(event: Event) -> bool:
    if event.type not in _SHAPES:
        return False
    return not (event.source and event.target) or len(event.arguments) < _SHAPES[event.type]


def _refused_target(event: Event) -> str:
    """Some servers, ngircd among them, name it only as the last word of their sentence."""
    target: str = event.arguments[0].rpartition(" ")[2]
    return target


def _reason(event: Event) -> str:
    words = [event.target, *event.arguments][-1]
    words = " ".join(words) if isinstance(words, list) else str(words)
    return shortened(one_line(words), 200).rstrip(".")


def _unreachable(place: str, cause: BaseException | None) -> Dropped:
    if isinstance(cause, ssl.SSLCertVerificationError):
        return Refused(
            f"The certificate of {place} can't be trusted: {cause.verify_message.rstrip('.')}."
            " Check NIGHTPACT_IRC_SERVER, or set NIGHTPACT_IRC_CA_FILE."
        )
    if isinstance(cause, ssl.SSLError):
        return Refused(
            f"{place} doesn't speak TLS. Check NIGHTPACT_IRC_PORT and NIGHTPACT_IRC_TLS."
        )
    return Dropped(
        f"Can't reach {place}: {getattr(cause, 'strerror', None) or cause}. Check"
        " NIGHTPACT_IRC_SERVER, NIGHTPACT_IRC_PORT and NIGHTPACT_IRC_TLS."
    )
