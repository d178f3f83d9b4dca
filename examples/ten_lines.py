def choose(view):
    """Shed low cards early, then fight for the last two tricks."""
    low_to_high = sorted(view.legal, key=lambda card: card.rank)
    if len(view.cards) > 2 and view.rules.scoring == "last-trick":
        return low_to_high[0]
    if not view.led:
        return low_to_high[-1]
    best = max(card.rank for _, card in view.trick if card and card.suit == view.led)
    winners = [card for card in low_to_high if card.suit == view.led and card.rank > best]
    return (winners or low_to_high)[0]
