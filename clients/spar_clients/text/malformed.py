"""The sentence for each way in which bytes from a peer or a file can break the specification."""

from spar_clients.text.catalogue import N_

MALFORMED: dict[str, str] = {
    # Encoding
    "value-too-long": N_("a value of {size} bytes is over the limit of {most}"),
    "not-in-the-shortest-form": N_("not in the shortest MessagePack form"),
    "not-one-messagepack-value": N_("not one whole MessagePack value within the limits"),
    "arrays-nested-too-deep": N_("arrays are nested more than {most} deep"),
    "type-not-allowed": N_("only nil, integers, strings, binaries and arrays are allowed"),
    "expected-an-array": N_("expected an array of {length}"),
    "expected-a-short-array": N_("expected an array of at most {most}"),
    "expected-a-tagged-array": N_("expected an array that starts with a tag"),
    "expected-an-integer": N_("expected an integer from {least} to {most}"),
    "expected-a-binary": N_("expected a binary of {length} bytes"),
    "expected-a-short-binary": N_("expected a binary of at most {most} bytes"),
    "expected-a-short-string": N_("expected a string of at most {most} characters"),
    # Cryptography
    "not-a-point-of-the-curve": N_("not a point of the curve"),
    "scalar-too-big": N_("a scalar is not below the group's order"),
    "key-not-canonical": N_("a signing key is not canonical"),
    "key-of-small-order": N_("a signing key is of small order"),
    "wrong-signature": N_("a signature is wrong"),
    "spake2-message-not-33-bytes": N_("a SPAKE2 message is not 33 bytes"),
    "spake2-message-not-valid": N_("a SPAKE2 message is not valid"),
    # Frames
    "not-a-greeting": N_("not a Spar greeting"),
    "frame-too-long": N_("a frame of {size} bytes is over the limit of {most}"),
    "frame-does-not-decrypt": N_("a frame does not decrypt"),
    "not-an-http-request": N_("not an HTTP request, or one that is too long"),
    "not-a-websocket-handshake": N_("not a WebSocket handshake"),
    "websocket-message-too-long": N_("a WebSocket message is too long"),
    "websocket-message-of-another-kind": N_("a WebSocket message is of the wrong kind"),
    "websocket-says-nothing": N_("too many WebSocket messages in a row are empty"),
    "frame-out-of-place": N_("a frame is out of place"),
    "unknown-frame": N_("a frame has an unknown tag"),
    "frame-of-another-version": N_("a frame is not of this table's protocol version"),
    "unknown-lobby-frame": N_("not a frame of the lobby"),
    "address-not-numeric": N_("an address is not a numeric IP address"),
    "head-of-another-size": N_("a head is not of this table's size"),
    # Terms
    "unknown-protocol-version": N_(
        "this Spar does not speak protocol version {version}; a newer one may"
    ),
    "terms-of-another-version": N_("the terms are of another protocol version"),
    "terms-follow-another-table": N_("the terms of a first table claim to follow another"),
    "seats-out-of-order": N_("a list of seats is not in rising order"),
    "terms-misstate-your-total": N_("the terms misstate the total that you left with"),
    "unknown-option-of-the-game": N_(
        "the game has the option {option:quoted}, which this Spar does not know; a newer one may"
    ),
    "options-missing-or-out-of-order": N_("the game's options are incomplete or out of order"),
    "key-gone-twice": N_("the terms list a former player twice"),
    "terms-do-not-seat-you": N_("the terms do not seat you as you are"),
    "terms-name-another-opener": N_("the terms do not seat the opener as they are"),
    "terms-give-a-head-start": N_("the terms give someone a head start"),
    "terms-call-the-opener-a-bot": N_("the terms call the opener a bot"),
    "terms-call-you-a-bot": N_("the terms call you a bot that another player runs"),
    "terms-say-you-run-a-bot": N_("the terms say that you run a bot"),
    "names-look-alike": N_("two players' names look alike"),
    "name-in-the-terms-twice": N_("a name is in the terms twice"),
    "key-in-the-terms-twice": N_("a key is in the terms twice"),
    "unknown-value-of-an-option": N_("the terms give the option {option} an unknown value"),
    "opening-out-of-range": N_("a score that is carried over must be from {least} to {most}"),
    "seat-is-its-own-runner": N_("seat {seat} is named as its own runner"),
    # Signed messages
    "signed-for-another-version": N_(
        "a message is signed for protocol version {version}, which is not this table's"
    ),
    "signed-for-another-table": N_("a message belongs to another table"),
    "no-such-seat": N_("a message names seat {seat}, which the table does not have"),
    "fork-of-two-places": N_(
        "two messages offered as a fork are not for the same place in the log"
    ),
    "fork-of-one-message": N_("two messages offered as a fork are the same message"),
    "conflict-is-not-one": N_("two statements offered as a conflict do not conflict"),
    "proof-for-a-face-down-card": N_("a face-down card has no proof"),
    "void-proof-not-due": N_("no void proof is due"),
    # Records
    "not-a-record": N_("it is not a Spar record"),
    "unknown-record-version": N_("its format version is unknown"),
    "record-over-the-size-limit": N_("an item, or the whole record, is over the size limit"),
    "record-cut-short": N_("it ends in the middle of an item"),
    "bad-item": N_("item {item} (at step {step}): {cause}"),
    "item-does-not-follow-from-the-log": N_("it does not follow from the log before it"),
    "item-after-the-proof-of-cheating": N_("something follows the proof of cheating"),
    # Journals
    "not-a-journal": N_("it is not a Spar journal"),
    "unknown-journal-version": N_("it needs a newer Spar"),
    "unknown-journal-entry": N_("an entry is of an unknown kind"),
    "journal-has-no-terms": N_("it does not begin with the table's terms"),
    "journal-damaged": N_("it is damaged at byte {byte}"),
    "journal-has-another-secret": N_("its secret is not the one in the terms"),
    "journal-out-of-order": N_("it holds a message that does not belong there"),
}
