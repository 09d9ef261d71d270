"""The Review view: checking the guesses, one tag at a time."""
