"""`spar bench`: what the real code costs on this machine."""
