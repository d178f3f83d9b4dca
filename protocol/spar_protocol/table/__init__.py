"""One table: the Referee judges it, the Log orders it, and a Sitting takes a seat through it."""
