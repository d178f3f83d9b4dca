"""Reading what people write: cards, house rules, and hands to be judged."""
