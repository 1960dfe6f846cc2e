"""The spaces, and what the map shows in each."""
