"""A list of lists in Python, JSON or the like, which is how tutorials write a map."""

import re

from pathcore.errors import InputError
from pathcore.formats.files import File
from pathcore.formats.kinds import start_of_list
from pathcore.formats.mapping.level import Level
from pathcore.formats.readers.plain.headings import Row, without_labels
from pathcore.formats.readers.plain.table import lay_rows
from pathcore.limits import check_size

_TOKEN = re.compile(
    r"""["'](?P<string>(?<=")[^"\n]*|[^'\n]*)["']|(?:#|//).*|(?P<open>[\[({])|(?P<close>[\])}])"""
    r"""|(?:float\(['"]|(?:math|np)\.)(?P<inf>inf)(?:['"]\))?|(?P<word>[^\s,\[\](){}#]+)"""
)


def survey(file: File, level: Level) -> None:
    """Nothing is run, so only plain values are read. A string in place of a row is its symbols."""
    text, rows, depth = file.text, list[Row](), 0
    line, counted = 1, 0
    for token in _TOKEN.finditer(text, start_of_list(text) or 0):
        kind = token.lastgroup
        line, counted = line + text.count("\n", counted, token.start()), token.start()
        depth += (kind == "open") - (kind == "close")
        if depth == 0:
            break
        if (kind, depth) in (("open", 2), ("string", 1)):
            rows.append(Row(line, list(token["string"] or "")))
            check_size(max(len(rows[0].cells), 1), len(rows), level.max_side)
        elif kind in ("string", "inf", "word") and depth == 2:
            rows[-1].cells.append(token[kind])
            if len(rows[-1].cells) > level.max_side:
                check_size(len(rows[-1].cells), len(rows), level.max_side)
        elif kind in ("inf", "word") or depth > 2:
            sentence = "Line {line} has {found:short}. Give a list of rows, each of plain values."
            raise InputError("bad-row", sentence, line=line, found=token[0])
    else:
        raise InputError("bad-row", "The list is cut off: a closing bracket is missing.")
    if re.search(r"\[\s*\[", text[counted:]):
        sentence = "Another list of lists follows line {line}. Keep one map to a file."
        raise InputError("several-maps", sentence, line=line)
    lay_rows(without_labels(rows, level, may_have_any=False), ",", level)
