"""Makes gdb show each weft::Array as its summary. Load it with `source tools/gdb/printer.py`.

The program must be running, and link //tools/gdb. Otherwise gdb shows the members, as it would.
"""

import gdb  # type: ignore[import-untyped]

# The cast lets gdb call a function of which it has no debug information.
CALL = "((const char *(*)(unsigned long)) weft_summary_for_debugger)({})"


class Summary:
    def __init__(self, line: str) -> None:
        self._line = line

    def to_string(self) -> str:
        return self._line


def find_printer(value: gdb.Value) -> Summary | None:
    if value.type.strip_typedefs().tag != "weft::Array" or value.address is None:
        return None
    try:
        # The function forks, which gdb should neither follow nor mention.
        with (
            gdb.with_parameter("follow-fork-mode", "parent"),
            gdb.with_parameter("print inferior-events", False),
            gdb.with_parameter("language", "c"),
        ):
            line = gdb.parse_and_eval(CALL.format(int(value.address))).string("utf-8", "replace")
    except gdb.error:
        return None
    return Summary(line or "<not a valid array>")


gdb.pretty_printers.append(find_printer)
