"""A number that was typed, and still prints as it was."""

from typing import Self


class Written(float):
    """12.50 counts as 12.5, and shows its zero."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number

    def __repr__(self) -> str:
        return self.text
