"""The Tag view: answering exemplars, round by round."""
