"""Stands in for a bot's file in the processes that the bot starts.

`multiprocessing` and joblib send a function to a new process by its module's name, and a bot's
module is called `spar_bot`. Importing this puts the bot's file in its place.
"""

import os

from spar_clients.bots.bot_file import PATH_VARIABLE, run_file

if PATH_VARIABLE in os.environ:
    run_file(os.environ[PATH_VARIABLE])
