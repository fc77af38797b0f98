"""The results of the public functions, and the one place where each becomes words, JSON and HTML.

A module named for a report holds a result's class beside its forms, so that only it reads the
private fields. `output.py` writes those forms, for the command and `frenicle.write` alike.
"""
