"""Describe charts in words that are true, and check what anyone else says about them."""
