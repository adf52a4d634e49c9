"""Results laid out for a person: the words that a terminal and a notebook share, and the notebook's HTML."""
