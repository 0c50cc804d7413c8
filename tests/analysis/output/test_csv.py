import csv

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from analysis.output.csv import write_csv
from analysis.results.from_pandas import as_table

TEXTS = st.none() | st.text(' ,";=+-@\t\r\n＝aé$0\\', max_size=4)
NUMBERS = st.none() | st.floats(allow_nan=False, allow_infinity=False)
ROWS = st.tuples(TEXTS, st.none() | st.integers(-9, 2**40), NUMBERS, st.none() | st.booleans())


def plainly(text, count, share, truth):
    is_a_formula = bool(text) and text[0] in "=+-@\t\r\n＝"
    return [
        "'" * is_a_formula + (text or ""),
        "" if count is None else str(count),
        "" if share is None else f"{share:.12g}",
        "" if truth is None else str(truth).lower(),
    ]


@given(rows=st.lists(ROWS, max_size=6))
def test_any_table_reads_back_as_its_values(tmp_path_factory, rows):
    types = {"text": object, "count": "Int64", "share": float, "truth": "boolean"}
    table = pd.DataFrame(rows, columns=list(types), dtype=object).astype(types)
    path = tmp_path_factory.getbasetemp() / "table.csv"
    write_csv(path, map(as_table, [table[:2], table[2:]]))
    assert path.read_bytes().startswith(b"\xef\xbb\xbftext,count,share,truth\r\n")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1:] == [plainly(*row) for row in rows]
