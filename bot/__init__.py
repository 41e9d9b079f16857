"""Talks to people: chat adapters, mail, the console and the command line."""

import os
import re

# Left on for another program, these would send customers' words to LangSmith. The shop's `.env` is
# loaded later, so it alone can switch them on.
for _name in list(os.environ):
    if re.fullmatch(r"LANG(SMITH|CHAIN)_(TRACING|TRACING_V2|HANDLER|GATEWAY)", _name):
        del os.environ[_name]
