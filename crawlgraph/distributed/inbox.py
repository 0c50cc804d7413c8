"""What workers have sent the owner, less all that is faulty or of another version."""

from contextlib import suppress

from crawlgraph.distributed import messages
from crawlgraph.distributed.messages import FromWorker, MessageError, TaskResult
from crawlgraph.distributed.registry import WorkerRegistry
from crawlgraph.distributed.streams import Entry

_FROM_WORKER = messages.Reader[FromWorker](FromWorker)


class Inbox:
    """Decodes and checks workers' messages, and warns of each that it leaves out."""

    def __init__(self, registry: WorkerRegistry):
        self._registry = registry
        self._validator = messages.ResultValidator()

    def read(self, entry: Entry) -> list[FromWorker]:
        """Return the well-formed messages of an entry."""
        if entry.version != messages.VERSION:
            self._registry.warn_once(
                f"Worker {entry.sender} is refused: it runs {entry.version or 'no known version'}, "
                f"and this crawl {messages.VERSION}. Install the same on both."
            )
            return []
        sound = []
        try:
            for encoded in messages.unbundle(entry.body):
                try:
                    sound.append(_FROM_WORKER.read(encoded))
                except MessageError as error:
                    self._reject(entry, error)
        except MessageError as error:
            self._reject(entry, error)
        return sound

    def is_sound(self, entry: Entry, result: TaskResult, url: str) -> bool:
        """Return whether a result of this entry may be stored as the answer for `url`."""
        try:
            self._validator.check(result, url)
        except MessageError as error:
            self._reject(entry, error)
            return False
        return True

    def salvage(self, entry: Entry) -> dict[str, TaskResult]:
        """Return the pages in an entry of earlier streams, by URL, since their tickets are void."""
        pages = {}
        for message in self.read(entry):
            if isinstance(message, TaskResult) and message.page.document:
                with suppress(MessageError):
                    self._validator.check(message, message.page.url)
                    pages[message.page.url] = message
        return pages

    def _reject(self, entry: Entry, error: MessageError) -> None:
        self._registry.warn_once(f"A message from worker {entry.sender} is ignored: {error}.")
