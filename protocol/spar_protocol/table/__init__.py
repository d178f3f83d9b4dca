"""One table: the Log orders it, the Referee judges it, and a Seat plays at it."""
