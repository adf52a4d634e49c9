"""Bounds on a prompt's tokens, which hold for the usual tokenizers and need none of them."""

import re

from chartproof.prompts import Prompt

# The largest vocabularies have a token for a word, for three digits, or for a short run of signs.
# Python's idea of a letter leaves out vowel signs, such as Devanagari's.
_LONGEST = re.compile(r"(?:[^\W\d]|[^\x00-\x7f])+|\d{1,3}|[^\w\s]{1,6}")
# The smallest have one for a few letters, and for each digit, sign or byte of another script.
_SHORTEST = re.compile(rb"[A-Z]?[a-z]{1,5}|[^ ]| (?=[\d ])")
_MESSAGE_TOKENS = 8  # for a chat template's marks
_IMAGE_TOKENS = 64, 2500


def fewest_tokens(prompt: Prompt) -> int:
    text = sum(len(_LONGEST.findall(message["content"])) for message in prompt.messages)
    return int(0.9 * text) + _IMAGE_TOKENS[0] * bool(prompt.image)


def most_tokens(prompt: Prompt) -> int:
    texts = [message["content"] for message in prompt.messages] + [str(prompt.schema or "")]
    text = sum(_MESSAGE_TOKENS + len(_SHORTEST.findall(text.encode(errors="replace"))) for text in texts)
    return text + _IMAGE_TOKENS[1] * bool(prompt.image)
