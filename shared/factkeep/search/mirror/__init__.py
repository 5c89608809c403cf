"""A copy, in the function's own memory, of a store that it keeps searching or writing to.

Every call first brings it up to that call's view of the database, or else does without it.
"""
