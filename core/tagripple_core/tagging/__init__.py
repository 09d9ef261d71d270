"""Choosing photos to ask about, and spreading the answers. Arrays in, arrays out."""
