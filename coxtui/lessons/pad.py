"""Where an answer is chosen or typed, in place."""

from typing import NamedTuple

from coxtui.document.text import Tone
from coxtui.render.blocks import Block, Press, Zone, beside, paragraph, stack

LONGEST_ANSWER = 20
HOW_TO_TYPE = "Type a number, such as 3, 0.25, 1/4 or 25%, and press Enter."
_OPENING = set("0123456789.-−")
_COMMANDS = set("hkqnpBLW?")  # which stay keys, until a word has been begun


class Pad(NamedTuple):
    options: tuple[str, ...] = ()
    takes_number: bool = False
    cursor: int = 0
    typed: str = ""
    starts_with_words: bool = False  # as in "day 7", whose letters would otherwise be keys

    @property
    def takes_digits(self) -> bool:
        return self.takes_number or bool(self.options)

    def edited(self, key: str, character: str | None) -> Pad | None:
        """With the cursor moved or a character typed; None if the key does neither."""
        if self.options and key in ("up", "down"):
            return self._replace(cursor=(self.cursor + (1 if key == "down" else -1)) % len(self.options))
        if not self.takes_number:
            return None
        if character and self._takes(character):
            return self._replace(typed=f"{self.typed}{character}"[:LONGEST_ANSWER])
        if self.typed and key in ("backspace", "escape"):
            return self._replace(typed=self.typed[:-1] if key == "backspace" else "")
        return None

    def _takes(self, character: str) -> bool:
        if character in _OPENING:
            return True
        if not character.isprintable():
            return False
        if character in _COMMANDS:
            return any(each.isalpha() or each == " " for each in self.typed)
        return bool(self.typed) or (self.starts_with_words and character.isalpha())

    def chosen(self, key: str) -> int | None:
        numbered = {str(place + 1): place for place in range(len(self.options))}
        return self.cursor if numbered and key == "enter" else numbered.get(key)

    def draw(self, width: int) -> Block:
        if self.takes_number:
            return Block([[("Your answer: ", Tone.KEY), (self.typed, Tone.BOLD), ("▁", Tone.KEY)]])
        rows = []
        for number, option in enumerate(self.options, 1):
            mark, tone = ("▶", Tone.KEY) if number == self.cursor + 1 else (" ", Tone.PLAIN)
            label = Block([[(f"{mark}{number})", Tone.KEY)]], [Zone(0, 0, width, Press(str(number)))])
            rows.append(beside(label, 3, paragraph(option, width - 4, tone), 1))
        return stack(*rows)
