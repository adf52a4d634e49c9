"""Names in the form that a sentence needs."""
