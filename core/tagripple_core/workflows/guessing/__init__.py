"""From an index and what people have said to guesses, by way of `tagging`."""
