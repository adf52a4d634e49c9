"""Many charts in one run that can be killed and taken up again: what `chartproof batch` is made of.

inputs → plan → (crew | cluster → worker → crew) → child → output
"""
