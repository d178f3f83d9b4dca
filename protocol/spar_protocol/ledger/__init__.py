"""Who owes whom, over any number of records (specs/records.md, Who owes whom)."""
