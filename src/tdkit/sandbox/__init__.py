"""Runs student code, and nothing else, in confined children of a warm fork server.

The modules at this level run in the trusted worker. Those in `inside` run in the server and its children.
"""
