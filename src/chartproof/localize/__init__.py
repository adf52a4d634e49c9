"""The last stage: from English to the reader's language."""
