"""The steps that `Album` offers, each joining several of the engine's parts.

Decoders, numba and scipy take a second to import, so the modules that need them are imported
where they are first used. A command whose results are all cached never loads them.
"""
