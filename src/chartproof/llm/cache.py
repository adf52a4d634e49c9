"""Replies on disk, under everything that shapes them and the sample's index."""

import asyncio
import hashlib
import json
import os
from collections.abc import Iterable
from weakref import WeakValueDictionary

from chartproof.llm.replies import CUT_OFF, Reply
from chartproof.prompts import Prompt
from chartproof.store import Store

_VERSION = 1


class ReplyCache:
    def __init__(self, identity: object) -> None:
        self._identity = identity
        self._store = Store("replies", _VERSION, tuple[Reply])  # the format has each in a list of one
        self._turns: WeakValueDictionary[tuple[int, str], asyncio.Lock] = WeakValueDictionary()

    def key(self, prompt: Prompt, temperature: float) -> str:
        """A prompt counts by what is sent, so a new version that sends the same finds the same replies."""
        parts = [
            self._identity,
            prompt.messages,
            prompt.image,
            prompt.schema,
            prompt.room,
            float(temperature),
        ]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()

    def turn(self, key: str) -> asyncio.Lock:
        """Callers that ask the same at once take turns, so that only the first pays."""
        return self._turns.setdefault((os.getpid(), key), asyncio.Lock())

    def get(self, key: str, indices: Iterable[int]) -> dict[int, Reply]:
        return {index: kept[0] for index in indices if (kept := self._store.get([key, index]))}

    def keep(self, key: str, index: int, reply: Reply) -> Reply:
        """The reply to go on with: another process's if that came first, so that all runs agree."""
        # Failures may be chance. A reply that ran to the token limit is the model's answer, and paid for.
        if reply.problem not in (None, CUT_OFF):
            return reply
        return self._store.add([key, index], (reply,))[0]

    def forget(self, key: str, index: int) -> None:
        self._store.remove([key, index])
