"""The five views, and the parts that belong to one of them alone."""
