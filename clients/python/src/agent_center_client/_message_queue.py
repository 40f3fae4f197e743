"""The messages that wait to be sent, in order and in bounded memory.

Its sender holds the lock. A signal handler or a finalizer may still add a message in the middle of any
method, so the deque is never replaced, and only copies of it are iterated.
"""

from collections import deque
from collections.abc import Iterator

from ._message import BATCHED, REPORTS, Importance, Message

MOST_MESSAGES = 10_000
MOST_BYTES = 16_000_000
_BATCH_MESSAGES = 500
# The server takes 1 MiB in a request.
_BATCH_BYTES = 900_000


class MessageQueue:
    def __init__(self) -> None:
        self._messages: deque[Message] = deque()
        self._size = 0

    def __len__(self) -> int:
        return len(self._messages)

    def __iter__(self) -> Iterator[Message]:
        return iter(self._messages.copy())

    def add(self, message: Message) -> list[Message]:
        """Returns the messages that were dropped to make room."""
        self._messages.append(message)
        self._size += message.size
        dropped: list[Message] = []
        while self and (len(self) > MOST_MESSAGES or self._size > MOST_BYTES):
            dropped += self._drop_least_important()
        return dropped

    def take_batch(self) -> list[Message]:
        """The first message, and those after it that can share its request."""
        batch = [self._messages.popleft()]
        path, size = batch[0].path, batch[0].size
        can_share = path in BATCHED and not batch[0].goes_alone
        while self._messages and can_share and len(batch) < _BATCH_MESSAGES:
            following = self._messages[0]
            if following.path != path or size + following.size > _BATCH_BYTES:
                break
            batch.append(self._messages.popleft())
            size += following.size
        self._size -= size
        return batch

    def put_back(self, batch: list[Message]) -> None:
        self._messages.extendleft(reversed(batch))
        size = sum(message.size for message in batch)
        self._size += size

    def put_urgent_first(self, limited: Message | None = None) -> None:
        """Puts asks first, and then resolves and failures. The messages of one group stay in order.

        If a rate limit has refused a message, all that it holds back go behind the rest.
        """
        messages = self._take_all()
        groups = {
            each.body.get("group_key"): each.importance
            for each in sorted(messages, key=lambda each: each.importance)
        }

        def place_of(message: Message) -> tuple[bool, int]:
            key = message.body.get("group_key")
            importance = groups[key] if key else message.importance
            is_held_back = limited is not None and message.shares_limit_with(limited)
            return is_held_back, 0 if message.path == REPORTS else -importance

        self.put_back(sorted(messages, key=place_of))

    def _drop_least_important(self) -> list[Message]:
        """Drops many of the oldest at once, so that adding to a full queue is seldom slow."""
        messages = self._take_all()
        lowest = min(message.importance for message in messages)
        count = 1 if lowest is Importance.ASK else len(messages) // 20 + 1
        dropped = [message for message in messages if message.importance is lowest][:count]
        gone = set(dropped)
        self.put_back([message for message in messages if message not in gone])
        return dropped

    def _take_all(self) -> list[Message]:
        messages = [self._messages.popleft() for _ in range(len(self))]
        size = sum(message.size for message in messages)
        self._size -= size
        return messages
