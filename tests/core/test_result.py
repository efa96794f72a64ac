import json
from dataclasses import dataclass, field

import numpy as np

from bayescheck.core.result import BULKY, Result, Table


@dataclass(frozen=True, kw_only=True, repr=False)
class Shown(Result):
    kind = "shown"
    name: str
    values: tuple[float, ...]
    draws: np.ndarray = field(metadata=BULKY)

    def blocks(self):
        return [self.name, Table(["Name", "BF"], [[self.name, "1.50"], ["b", "120.00"]])]

    def records(self):
        return [{"value": value} for value in self.values]


RESULT = Shown(name="<i>", values=(np.float64(1.5), np.nan, -np.inf), draws=np.zeros(3))


def test_the_dictionary_is_strict_json_without_the_bulk():
    text = json.dumps(RESULT.to_dict(), allow_nan=False)
    assert json.loads(text) == {"kind": "shown", "name": "<i>", "values": [1.5, None, None]}
    assert RESULT.to_frame()["value"][0] == 1.5


def test_the_terminal_aligns_numbers_to_the_right():
    assert str(RESULT) == "<i>\n\nName      BF\n----  ------\n<i>     1.50\nb     120.00"


def test_the_notebook_shows_names_as_text():
    assert RESULT._repr_html_().count("&lt;i&gt;") == 2
    assert "<i>" not in RESULT._repr_html_()
