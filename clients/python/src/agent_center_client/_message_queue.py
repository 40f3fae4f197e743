"""The messages that wait to be sent, in order and in bounded memory. Its sender holds the lock."""

from collections import deque
from collections.abc import Iterator

from ._message import BATCHED, Importance, Message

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
        return iter(self._messages)

    def add(self, message: Message) -> list[Message]:
        """Returns the messages that were dropped to make room."""
        self._messages.append(message)
        self._size += message.size
        dropped: list[Message] = []
        while len(self) > MOST_MESSAGES or self._size > MOST_BYTES:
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
        self._size += sum(message.size for message in batch)

    def put_activity_last(self) -> None:
        """Keeps an ask from waiting minutes behind a flood. The messages of one group stay in order."""
        groups = {each.body.get("group_key") for each in self if each.importance > Importance.ACTIVITY} - {
            None
        }

        def can_wait(message: Message) -> bool:
            return message.importance is Importance.ACTIVITY and message.body.get("group_key") not in groups

        self._messages = deque(sorted(self, key=can_wait))

    def _drop_least_important(self) -> list[Message]:
        """Drops many of the oldest at once, so that adding to a full queue is seldom slow."""
        lowest = min(message.importance for message in self)
        count = 1 if lowest is Importance.ASK else len(self) // 20 + 1
        dropped = [message for message in self if message.importance is lowest][:count]
        gone = set(dropped)
        self._messages = deque(message for message in self if message not in gone)
        self._size -= sum(message.size for message in dropped)
        return dropped
