"""Saying a dialogue act in another language: the CLSE paper's systems, ours, and their benchmark."""
