"""The reader's messages, which name the command line's flags, in words for a window."""

import re

_FLAG_WORDS = {
    "--decimal .": "decimal point",
    "--decimal ,": "decimal comma",
    "--date-order dmy": "day first",
    "--date-order mdy": "month first",
    "--separator comma": "comma as separator",
    "--header-row": "header row",
    "--separator": "the separator",
    "--encoding": "the import options",
    "--sheet": "the sheet option",
}


def in_words(message: str) -> str:
    return re.sub("|".join(map(re.escape, _FLAG_WORDS)), lambda flag: _FLAG_WORDS[flag[0]], message)
