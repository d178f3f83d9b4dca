"""What any screen needs: seating, the state of the table, and the open question, as data."""
