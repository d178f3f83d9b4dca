"""The sentence, with its advice, for whatever keeps a person from a seat or from their files."""

from spar_clients.text.catalogue import N_

OBSTACLES: dict[str, str] = {
    # What was typed
    "not-a-table-code": N_("a code is a number and three words, such as 7-kente-drum-mango"),
    "not-a-code-word": N_("{word:repr} is not a code word; ask for the code again"),
    "misspelt-code-word": N_("{word:repr} is not a code word; did you mean {nearest:repr}?"),
    "name-empty-or-too-long": N_("a name has 1 to {most} characters"),
    "name-has-unsafe-characters": N_(
        "a name may not hold control or invisible characters, or end in a space"
    ),
    "not-a-host-and-port": N_("{typed:repr} is not HOST:PORT; write IPv6 as [::1]:4000"),
    "port-out-of-range": N_("the port must be from {least} to {most}, not {port}"),
    "too-many-bots": N_("bots may fill at most {most} of the {seats} seats"),
    "note-too-long": N_("the options kept for resuming are over {most} bytes"),
    "rules-need-a-newer-protocol": N_(
        "these rules cannot be played under protocol version {version}"
    ),
    "stake-and-hands-go-together": N_(
        "a stake and a number of hands go together: --hands needs --stake, and in protocol "
        "version 1 --stake needs --hands"
    ),
    "protocol-not-spoken": N_("this Spar speaks protocol versions {known:and}, not {version}"),
    "terms-need-a-newer-protocol": N_(
        "protocol version {version} has no --payout points, --absence or --patience"
    ),
    "unknown-value-of-a-term": N_("the {term} must be {known:or}"),
    "patience-out-of-range": N_(
        "the patience in seconds must be a whole number from 1 to the time limit, which is {most}"
    ),
    "stake-out-of-range": N_("the stake must be a whole number from 1 to {most}"),
    "number-of-hands-out-of-range": N_(
        "the number of hands must be a whole number from 1 to {most}"
    ),
    "time-limit-out-of-range": N_(
        "the time limit in seconds must be a whole number from 1 to {most}"
    ),
    # The network
    "cannot-listen": N_(
        "cannot listen on {address}: this machine has no such address, or may not use that port"
    ),
    "port-is-in-use": N_(
        "cannot listen on {address}: the port is in use; choose another, or port 0 for any free one"
    ),
    "no-multicast": N_("this machine cannot use multicast; join tables with --at"),
    "unknown-host": N_("no machine called {host:repr} is known here; try its IP address"),
    "table-not-found": N_(
        "table {number} was not found. Check the number, and that the table is still open. Some "
        "Wi-Fi keeps devices apart or drops multicast: add --at with the address on the opener's "
        "screen, or share a phone's hotspot (`spar doctor` may help)"
    ),
    "no-table-answers": N_("no table answers at {address}; check the address and any firewall"),
    "wrong-code-number": N_("wrong code: {address} has no open table number {number}"),
    "wrong-code": N_("wrong code: check the three words with the opener"),
    "wrong-key": N_("the other side did not prove the code or key that was expected"),
    "connection-broke": N_("the connection to the table broke; try again"),
    "other-protocol-version": N_(
        "that table speaks protocol version {theirs}, and this Spar version {ours}; upgrade the "
        "older one"
    ),
    "rejoin-not-answered-ok": N_("a rejoin was not answered ok"),
    # The lobby
    "terms-not-understood": N_(
        "that table's terms include {term:quoted}, which a bot accepts only when told to: "
        'give --max-stake S for "points", and --stay for "open-ended"'
    ),
    "table-is-full": N_("that table is full"),
    "table-is-playing": N_("that table is already playing, and has no seat for you"),
    "you-have-a-seat": N_("you have a seat at that table; to take it, type: spar resume {table}"),
    "name-is-taken": N_("someone at that table has your name; choose another with --name"),
    "opener-has-your-key": N_(
        "the opener has your key: two players on one machine each need their own SPAR_HOME"
    ),
    "seat-taken-with-your-key": N_(
        "someone with your key took your seat: two players on one machine each need "
        "their own SPAR_HOME"
    ),
    "opener-closed-the-table": N_("the opener closed the table before it began"),
    "opener-gave-up-waiting": N_("the opener gave up waiting for your answer; join again"),
    "opener-would-not-seat-you": N_("the opener would not seat you"),
    "opener-sent-something-unusable": N_("the opener sent something unusable: {cause}"),
    "lost-the-opener": N_("lost the opener before the table began; join again"),
    "table-did-not-fill": N_("the table did not fill within {minutes} minutes"),
    "too-many-wrong-codes": N_("closed the table after {guesses} wrong codes: someone is guessing"),
    "you-closed-the-table": N_("you closed the table before it began"),
    "you-gave-up-your-seat": N_("you gave up your seat before the table began"),
    # Arriving late
    "door-is-closed": N_(
        "that table takes no more codes, since too many wrong ones were tried; to let you in, "
        "the players must open a new one"
    ),
    "table-declined-you": N_("the players did not let you in"),
    "nobody-is-playing-any-more": N_("the players have gone home, or cannot be reached"),
    "no-seat-came": N_("no seat came free within {minutes} minutes"),
    "offered-unusable-terms": N_("the seat that you were offered cannot be taken: {cause}"),
    "your-table-never-began": N_("the table that was to seat you never began; join again"),
    # Resuming
    "no-unfinished-table": N_("you have no unfinished table; `spar history` lists past ones"),
    "no-unfinished-table-starts-so": N_(
        "no unfinished table starts with {start:repr}; see `spar history`"
    ),
    "several-tables-start-so": N_(
        "more than one table starts with {start:repr}; see `spar history`"
    ),
    "another-process-plays-this-seat": N_("another process is playing this seat; stop it first"),
    "resumed-table-never-began": N_(
        "that table never began, as not everyone signed its terms; `spar history` shows how the "
        "one before it ended"
    ),
    "cannot-play-on-from-journal": N_("cannot play on from the journal {path:whole}: {cause}"),
    "journal-of-another-key": N_("{path:whole} belongs to a key that this data folder lacks"),
    "journal-is-an-old-copy": N_(
        "another player holds a message of yours that your journal lacks, so the journal is an "
        "old copy; playing on from it could give your cards away"
    ),
    # Files
    "cannot-use-file": N_("cannot use {path:whole}: {why:borrowed}"),
    "file-is-damaged": N_("{path:whole} is damaged; restore it, or move it away to start afresh"),
    "key-file-is-damaged": N_(
        "{path:whole} is damaged; restore it, or move it away to make a new key"
    ),
    "file-is-a-copy": N_("{path:whole} is a copy, or has been renamed"),
    "link-leads-nowhere": N_(
        "{path:whole} is a link that leads nowhere; restore what it led to, or move it away"
    ),
    "not-a-file": N_("{path:whole} should be a plain file; move it away"),
    "not-a-folder": N_("{path:whole} should be a folder; move it away"),
    "folder-is-not-writable": N_(
        "you may not keep files in {path:whole}; change its permissions, or set SPAR_HOME"
    ),
    "file-needs-a-newer-spar": N_("{path:whole} needs a newer Spar"),
    "record-is-not-sound": N_("{path:whole} is not a sound record: {cause}"),
    # An error that was raised with nothing but its class
    "error": N_("something went wrong"),
    "bad-input": N_("that input cannot be used"),
    "malformed": N_("the data is not well formed"),
    "unreachable": N_("the table could not be reached"),
    "storage": N_("a file in the data folder could not be read or written"),
}
