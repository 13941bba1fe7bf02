"""What a server keeps: the shared policy, base or model, and a dialogue for each client."""

from collections import OrderedDict
from collections.abc import Callable
from secrets import token_urlsafe
from threading import Lock
from typing import Any, TypeVar

from ..kb.errors import AdviseeError, LimitExceeded
from .privacy import private_to
from .reply import Reply
from .reviewing.records import note_hand_edit
from .reviewing.shelf import shelf_of
from .serving.clients import Client, Coached
from .serving.decisions import Decided, Order, decide
from .serving.limits import Interrupted, within
from .serving.shown import Status
from .store import Store, version_name

Result = TypeVar("Result")

SECONDS = 30.0
MAX_CLIENTS = 1000
_KEPT_REPLIES = 8


class Service:
    def __init__(
        self, new_client: Callable[[], Client], title: str, seconds: float = SECONDS, most: int = MAX_CLIENTS
    ) -> None:
        """No request takes more than `seconds`. Past `most` clients, the longest silent one is dropped."""
        self.title, self.seconds = title, seconds
        self.shared = new_client()
        """For looking at what all clients share."""
        if isinstance(self.shared, Coached):
            note_hand_edit(self.shared.store)
        self._new_client, self._most = new_client, most
        self._clients: OrderedDict[str, Client] = OrderedDict()
        # Many never come back, and those must not push out the ones that do.
        self._strangers: OrderedDict[str, Client] = OrderedDict()
        self._lock = Lock()

    @staticmethod
    def of(store: Store[Any], seconds: float = SECONDS) -> "Service":
        return Service(lambda: Coached(store), store.path.name if store.path else "New policy", seconds)

    def welcome(self) -> str:
        """The name of a new client."""
        with self._lock:
            self._keep(self._strangers, name := token_urlsafe(16), self._new_client())
        return name

    def client(self, name: str, returning: bool = True) -> Client:
        with self._lock:
            if not returning and name in self._strangers:
                return self._strangers[name]
            found = self._clients.get(name) or self._strangers.pop(name, None) or self._new_client()
            self._keep(self._clients, name, found)
            return found

    def seat(self, name: str, client: Client | None) -> None:
        """Give the name to a dialogue of its own, such as an example, or to a new one on what all share."""
        with self._lock:
            self._keep(self._clients, name, client or self._new_client())

    def run(self, client: Client, work: Callable[..., Result], *arguments: object) -> Result:
        """Do one of the client's jobs in its turn, within the time limit."""
        if not client.busy.acquire(timeout=self.seconds):
            raise LimitExceeded("I am still busy with your earlier requests.", "Wait for their replies.")
        try:
            with private_to(client.person):
                return within(self.seconds, work, *arguments)
        finally:
            client.busy.release()

    def say(
        self, client: Client, text: str, who: str | None = None, ticket: str | None = None, version: str | None = None
    ) -> Reply:
        """A `ticket` that comes again gets its first reply. With a `version`, the rules must still be those."""

        def kept(reply: Reply) -> Reply:
            if ticket:
                client.replies = dict([*client.replies.items(), (ticket, reply)][-_KEPT_REPLIES:])
            return reply

        def once() -> Reply:
            if ticket in client.replies:
                return client.replies[ticket]
            if version is None:
                return kept(client.say(text, who))
            with client.store.advisers:
                now = client.store.current()
                if version != version_name(now.text, now.content):
                    raise AdviseeError("The rules have just changed, so I did nothing.", "Look at them, and try again.")
                return kept(client.say(text, who))

        try:
            before = _last_change(client)
            try:
                return self.run(client, once)
            except Interrupted:
                if isinstance(client, Coached) and _last_change(client) != before and client.made_last_change(text):
                    return kept(Reply("I made the change, but ran out of time to describe it."))
                raise
        except AdviseeError as error:
            return Reply(str(error), refused=True)

    def decide(self, orders: list[Order]) -> list[Decided | Exception]:
        made = decide(self.shared.store, orders, self.seconds)
        self.shared.store.journal.write_ahead()
        return made

    def close(self) -> None:
        if isinstance(self.shared, Coached):
            self.shared.store.journal.close()

    def status(self, client: Client) -> Status:
        title = client.title or self.title
        if not isinstance(client, Coached):
            return Status(client.id, title, False, client.example)
        store = client.store
        note_hand_edit(store)
        with private_to(client.person):
            latest = [each.id for each in store.journal.decisions(1)]
        saved = store.journal.path is not None
        now = store.current()
        version = version_name(now.text, now.content)
        changed = [each.id for each in store.journal.changes(1)]
        try:
            examples = version_name(shelf_of(store).text())
        except AdviseeError:  # Their own panel says what is wrong with them.
            examples = "unreadable"
        news = max(latest, default=0), max(changed, default=0), examples
        return Status(client.id, title, saved, client.example, version, *news)

    def _keep(self, clients: OrderedDict[str, Client], name: str, client: Client) -> None:
        clients[name] = client
        clients.move_to_end(name)
        if len(clients) > self._most:
            clients.popitem(last=False)


def _last_change(client: Client) -> object:
    return isinstance(client, Coached) and client.store.journal.changes(1)
