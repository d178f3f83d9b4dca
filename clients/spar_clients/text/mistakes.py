"""The sentence for each code that the clients themselves raise. See `errors.failure`."""

from spar_clients.text.catalogue import N_, Plural

MISTAKES: dict[str, str | Plural] = {
    # Cards and ranks
    "unreadable-card": N_("{text:quoted} is not a card; write rank and suit, as in 6C, 10D or KH"),
    "unreadable-rank": N_("{text:quoted} is not a rank; the ranks are 3 to 10, J, Q, K and A"),
    # Numbers and codes
    "typed-number-not-whole": N_("{what} takes a whole number, not {given:quoted}"),
    "typed-number-unreadable": N_("{what} takes a number such as 5 or 0.5, not {given:quoted}"),
    "typed-number-too-long": N_("{what} takes a number of at most {most} digits"),
    "typed-number-ambiguous": N_(
        "{what} {given} can be read in two ways; write it with no separator, as 1000 or 1"
    ),
    "money-not-whole": N_(
        "{what} takes a whole number, not {given:quoted}; count in the smallest coin, as 50 for "
        "0.50"
    ),
    "several-codes": N_("that holds more than one code; give only the one to join"),
    "option-inside-code": N_(
        "{option} is inside the quotes around the code; if you want it, put it after them"
    ),
    # House rules
    "unknown-game": N_("there is no game called {name:quoted}; `spar rules` lists the games"),
    "misspelt-game": N_("there is no game called {name:quoted}; did you mean {meant}?"),
    "unreadable-rules-file": N_("cannot read the rules file {path}: {reason:borrowed}"),
    "unusable-rules-path": N_("cannot read the rules file {path}: not a usable path"),
    "bad-rules-file": N_("{path}: {problem:whole}"),
    "rules-file-too-long": N_("a rules file holds at most {most} bytes"),
    "rules-in-rich-text": N_("it was saved as rich text; save it as plain text"),
    "not-toml": N_(
        "not TOML: {reason:borrowed}; write one option = value to a line, "
        'and words in quotes: base = "sipa"'
    ),
    "value-too-large": N_("a value is far too long or too deeply nested"),
    "no-rules-set": N_('it sets no rules; start with a line such as base = "spar"'),
    "newer-rules-file": N_("this release reads version {version} only; a newer Spar may read it"),
    "option-given-twice": N_("{option} is given twice"),
    "misspelt-option": N_("there is no option {option:quoted}; did you mean {meant}?"),
    "option-not-a-number": N_("{option} must be a whole number of at most nine digits"),
    "bonus-not-a-number": N_("a bonus must be a whole number of at most nine digits"),
    "unknown-choice": N_("{option} must be {choices:or}, not {given:quoted}"),
    "misspelt-choice": N_(
        "{option} must be {choices:or}, not {given:quoted}; did you mean {meant}?"
    ),
    "option-not-a-list": N_(
        '{option} must be a list, such as ranks = [9, 10, "J"] or without = ["AS"]'
    ),
    "bad-item-of-option": N_("in {option}, {problem:whole}"),
    "item-given-twice": N_("{option} has {item:quoted} twice"),
    "bonus-not-a-table": N_("bonus must give points by rank, as in bonus = {{ 6 = 3, 7 = 2 }}"),
    "option-below-bonus": N_("{option:quoted} is below [bonus] and so part of it; move it above"),
    # Hands to be judged
    "bad-line": N_("line {number}: {problem:whole}"),
    "line-too-long": N_("longer than {most} characters"),
    "line-without-end": N_("far longer than {most} characters, so the rest was not read"),
    "not-text": N_("this is not text, so it was not read"),
    "json-spread-over-lines": N_(
        "this JSON is spread over several lines, so it was not read; write each hand as one "
        "object on one line, as `jq -c '[.] | flatten[]'` does"
    ),
    "not-json": N_(
        "not JSON: {reason} (column {column}); write each hand as one object on one line"
    ),
    "json-too-large": N_(
        "not JSON: a value is far too long or too deeply nested; write each hand as one "
        "object on one line"
    ),
    "hand-not-an-object": N_("write each hand as one JSON object on a line of its own"),
    "hand-lacks-keys": N_("the hand lacks {keys}"),
    "rules-not-a-game": N_(
        "rules must be a game's name, or the rules object from `spar rules R --json`"
    ),
    "hands-not-a-list": N_("hands must be a list with one list of cards for each seat"),
    "hand-not-cards": N_('each of the hands must be a list of cards, such as ["6C", "TD"]'),
    "plays-not-cards": N_('plays must be a list of cards, such as ["6C", "TD"]'),
    "totals-not-by-seat": N_("totals must be a list with one number for each of the {seats} hands"),
    "not-a-whole-number": N_("{key} must be a whole number"),
    "out-of-range": N_("{key} must be from {least} to {most}"),
    "total-not-a-whole-number": N_("a total must be a whole number"),
    "total-out-of-range": N_("a total must be from {least} to {most}"),
    "out-not-pairs": N_(
        "out must be a list of [seat, plays made before it went], such as [[2, 5]]"
    ),
    "out-at-no-play": N_("seat {seat} cannot go out at {at}: that must be from 0 to {most}"),
    "hand-abandoned": N_("every seat went out, so the hand has no score"),
    "failed-after-a-fold": N_(
        "In this hand another seat folds. A seat in the view's `out` plays no more cards, so "
        "tricks can be short."
    ),
    "played-after-the-end": N_("{card} is played after the last trick"),
    "hand-incomplete": Plural(
        "only {played} of the {needed} cards is played",
        "only {played} of the {needed} cards are played",
        "played",
    ),
    "no-hands-in-file": N_("{path} holds no hands"),
    "no-hands-in-input": N_("standard input holds no hands"),
    # At the prompt
    "unreadable-proposal": N_(
        "{text:repr} is not part of a proposal. Type, for example: game sipa stake 5 hands 3"
    ),
    "proposal-needs-a-whole-number": N_("{text:repr} is not a whole number of a usable size."),
    "proposal-has-target-and-stake": N_("A table has a target or a stake, but not both."),
    "proposal-has-hands-and-no-stake": N_("A number of hands needs a stake: stake 5 hands 3"),
    "not-yes-or-no": N_("Type y for yes or n for no."),
    "no-such-number": Plural(
        "No card has the number {number}. Type 1, or rank and suit.",
        "No card has the number {number}. Type 1 to {cards}, or rank and suit.",
        "cards",
    ),
    "unreadable-answer": Plural(
        "Cannot read {text:quoted} as a card. Type 1, a card like {example}, or help.",
        "Cannot read {text:quoted} as a card. Type 1 to {cards}, a card like {example}, or help.",
        "cards",
    ),
    "misspelt-command": N_("Cannot read {text:quoted} as a card; did you mean {meant}?"),
    "card-not-in-hand": N_("You do not hold {cards:or}."),
    "unclear-card": N_("{text:quoted} could be misread. Type {choices:or}."),
    "must-follow-suit": N_("Not now: {suit:suit} were led and you must follow, with {legal:or}."),
    "answer-does-not-fit": N_("That does not answer the open question."),
    "hint-is-off": N_("There are no hints when you play other people for a stake."),
    # Sitting at a table
    "over-max-stake": N_(
        "one hand at this table could cost {cost}, which is over your --max-stake of {most}"
    ),
    "nobody-to-call-the-last-hand": N_(
        "a bot never calls the last hand, and only bots would sit here: give --hands, or --stay "
        "to play until you stop it"
    ),
    "target-and-stake": N_("a table plays to a --target or for a --stake, not both"),
    "left-the-lobby": N_("you left before the table began"),
    "input-ended-on-turn": N_(
        "input ended on your turn; your seat is kept, and `spar resume` takes it again"
    ),
    "input-ended-at-terms": N_("input ended before you accepted the terms, so nothing was signed"),
    # Naming and starting a bot
    "null-in-bot-name": N_("a bot's name may not hold a null character"),
    "no-bot-file": N_("there is no bot file {path}"),
    "unknown-bot": N_("unknown bot '{bot}': give {built_in}, FILE.py[:Name] or cmd:COMMAND"),
    "misspelt-bot": N_("unknown bot '{bot}': did you mean {meant}?"),
    "program-without-cmd": N_(
        "unknown bot '{bot}': to run a program, write cmd: and its command line, as in "
        "'cmd:node bot.js'"
    ),
    "unclosed-quote": N_("a quote is not closed in cmd:{line}"),
    "empty-bot-command": N_("cmd: needs a command line after it, as in 'cmd:node bot.js'"),
    "bad-search-budget": N_(
        "search takes 1 to {samples} samples, as in search:500, or 1 to {ms} ms, as in search:50ms"
    ),
    "bad-bot-seconds": N_("a bot's time for a move must be above 0 and at most {most} seconds"),
    "cannot-run-bot": N_(
        "cannot run '{program}': {reason:borrowed}. Give a program on the PATH or the path of an "
        "executable file, in quotes if it has spaces"
    ),
    "object-is-no-bot": N_("{bot} is no bot: it needs a method choose(self, view)"),
    "async-bot-object": N_("{bot} must use plain def; for async, subclass spar_node.Player"),
    "no-such-name-in-bot-file": N_("{file} has no function or class named {name}"),
    "no-bot-in-file": N_("{file} holds no bot: define choose(view), or a class with that method"),
    "several-bots-in-file": N_("{file} could mean any of {names}: name one, as in {file}:{first}"),
    "bot-in-file-cannot-choose": N_(
        "the bot in {file} must be a function, or have a method choose"
    ),
    "async-bot-in-file": N_("the bot in {file} must use plain def, not async def"),
    "sandbox-missing": N_(
        "--isolate needs bubblewrap (bwrap), which runs only on Linux and was not found; install "
        "it, as with `apt install bubblewrap`. No bot was run without it"
    ),
    "sandbox-fails": N_(
        "--isolate cannot make a sandbox here ({reason}); bubblewrap needs user namespaces, which "
        "a container or the system's settings may forbid. No bot was run without it"
    ),
    # A bot's failures
    "bot-raised": N_("bot {bot} crashed: {cause:whole}"),
    "bot-crashed-at-hello": N_("bot {bot} crashed before it answered hello: {ending}"),
    "bot-crashed-on-turn": N_("bot {bot} crashed before it answered turn {turn}: {ending}"),
    "bot-closed-its-output": N_("it closed its standard output"),
    "bot-ended-by-signal": N_("it was ended by {signal}"),
    "bot-exited": N_("it exited with status {status}"),
    "bot-timed-out": N_("bot {bot} timed out: no answer in {seconds:g} s"),
    "bot-silent-at-hello": N_("bot {bot} timed out: no answer to hello in {seconds:g} s"),
    "bot-silent-on-turn": N_("bot {bot} timed out: no answer to turn {turn} in {seconds:g} s"),
    "program-silent-at-hello": N_(
        "bot {bot} timed out: no answer to hello in {seconds:g} s. It must write "
        '{{"type":"ready"}} and a newline, then flush its standard output'
    ),
    "program-silent-on-turn": N_(
        "bot {bot} timed out: no answer to turn {turn} in {seconds:g} s. It must write "
        '{{"id":{turn},"play":CARD}} and a newline, then flush its standard output'
    ),
    "bot-played-no-card": N_(
        "bot {bot} played an illegal card: {answer} is not a card of this pack, written like "
        "6C or TD (legal: {legal})"
    ),
    "bot-revoked": N_(
        "bot {bot} played an illegal card: {answer} does not follow suit (legal: {legal})"
    ),
    "bot-card-not-held": N_(
        "bot {bot} played an illegal card: it does not hold {answer} (legal: {legal})"
    ),
    # The arena
    "too-few-bots": N_("the arena needs a bot for each seat, and two seats or more"),
    "bot-not-picklable": N_("with more than one job a bot must be picklable: {reason}"),
    "worker-died": N_("a worker process died while its bots were playing"),
    "dask-missing": N_("--scheduler needs Dask: pip install distributed"),
    "bad-scheduler-address": N_(
        "--scheduler needs an address such as tcp://127.0.0.1:8786, not '{address}'"
    ),
    "no-scheduler": N_("no Dask scheduler at {address}: {reason}"),
    "no-workers": N_("the Dask scheduler at {address} has no workers"),
    "cluster-failed": N_("the cluster could not play (is Spar on every worker?): {reason}"),
    "cluster-lost": N_("the Dask scheduler at {address} has stopped, or has lost all its workers"),
    "hands-and-matches": N_("give --hands or --matches, not both"),
    "cannot-write-file": N_(
        "cannot write {path:whole}: give a file in a folder that you can write to"
    ),
    # Tournaments
    "wrong-number-of-entrants": N_("a tournament takes from 2 to {most} bots"),
    "tournament-is-running": N_("this same tournament is already running"),
    "unusable-progress": N_(
        "cannot use {path:whole}, which holds this tournament's games so far ({reason}); "
        "--fresh starts again"
    ),
    "progress-of-a-newer-spar": N_(
        "a newer Spar began this tournament, in {path:whole}; --fresh starts again"
    ),
    # Reviews
    "bad-hand-numbers": N_("--hand takes a number or a range, as in 7 or 7-12, not {given:quoted}"),
    "bad-saved-hand": N_("{path:whole}, line {number}: {problem:whole}"),
    "no-finished-hand": N_("{path:whole} holds no such finished hand"),
    "no-such-player": N_("nobody in these hands is called {name:quoted}; give {players:or}"),
    "too-many-hands-to-review": N_(
        "a review takes at most {most} hands; choose some, as with --hand 1-1000"
    ),
    "hands-of-different-kinds": N_(
        "{path:whole} mixes single hands, matches or stakes, whose values cannot be compared; "
        "choose some with --hand"
    ),
    # The tables of `expert`
    "numba-missing": N_("training and measuring tables need numba: pip install numba"),
    "no-expert-table": N_("there is no table {path:quoted}; `spar expert train` makes one"),
    "no-game-or-table": N_("{name:quoted} is neither a game in `spar rules` nor a table's file"),
    "not-an-expert-table": N_("{path:whole} is not a table made by `spar expert train`"),
    "expert-table-format": N_(
        "{path:whole} is not in format {format}, which this release reads; train the table again"
    ),
    "damaged-expert-table": N_("the table {path:whole} is damaged; train it again"),
    "would-replace-no-table": N_(
        "{path:whole} is not a table, so it is left as it is; give a new file to save the table "
        "in, and house rules with --rules"
    ),
    "too-many-opposing-hands": N_(
        "a hand of this game can face {hands} others, and the best response handles {most} at most"
    ),
    # Research tools
    "wrong-number-of-opponents": N_("opponents must be one bot, or a list of {wanted}"),
    "not-a-turn-of-spar": N_("this bot plays only python_spar, and only on a player's turn"),
    "extra-missing": N_("Install it with: pip install {package}"),
    "game-unlike-view": N_("the game must have the view's rules and number of players"),
    "unsupported-observation": N_(
        "the one observation is a player's own cards with what is public"
    ),
    "bad-render-mode": N_("render_mode must be None or 'ansi'"),
    "not-in-the-stock": N_("{card} is not in the stock"),
    "not-an-action": N_("an action is a card from 0 to {last}"),
    # Commands
    "page-shows-only-records": N_("--web shows records; replay an arena's saved hands without it"),
    "page-is-not-built": N_(
        "this Spar was installed without its page: install Node.js 20.19 or later with npm, then "
        "install Spar again (or, in a clone, run `make web`)"
    ),
    "bad-usage": N_("{problem:borrowed} (try --help)"),
    "unknown-language": N_("{setting} must be {known:or}, not {given:quoted}"),
    "no-command": N_("give a command (try --help)"),
    "json-before-command": N_("--json goes after the command, or with --version (try --help)"),
    "bad-log-level": N_("SPAR_LOG must be {levels:or}, not {given:quoted}"),
    "too-long-to-decode": N_("the input is no record, and is over {most} bytes"),
    "too-many-records": N_("give at most {most} records at a time"),
    "no-record-file": N_("there is no record file {path:whole}"),
    "no-records-in-folder": N_("the folder {path:whole} holds no .spar records"),
    "unreadable-since": N_(
        "--since takes a time such as 3h, 2d, 19:30, yesterday, 2026-12-24 or all, "
        "not {given:quoted}"
    ),
    "since-is-in-the-future": N_("--since {given:quoted} is in the future"),
    "no-such-record": N_(
        "{start} is neither a file nor the start of a table's id in `spar history`"
    ),
    "no-case-matches": N_("no case matches {pattern:repr}; `spar conform --list` shows them all"),
    "cannot-run-implementation": N_("cannot run {program}: {reason:borrowed}"),
    "bench-node-stopped": N_("a node of the benchmark stopped early"),
    "bench-browser-stopped": N_("the benchmark's hand in Chromium did not finish: {reason}"),
    "stopped-by-signal": N_("stopped by {signal}"),
    "cannot-write-output": N_("cannot write to standard output: {reason:borrowed}"),
    "output-dropped": Plural(
        "standard output was not read in time, so {lines} line of it was dropped",
        "standard output was not read in time, so {lines} lines of it were dropped",
        "lines",
    ),
    "demo-peer-failed": N_("{name}'s process failed: {problem:whole}"),
    "demo-peer-exited": N_("{name}'s process failed: exit status {status}"),
}
