"""One thin writer for each format.

Each has ``files(document, stem)``, which returns the main file's bytes and any files that go beside
it, by relative name.
"""
