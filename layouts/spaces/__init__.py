"""The Spaces page: the list of spaces, and the ways to add one."""
