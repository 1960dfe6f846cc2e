"""The Experiments page's questions: what can be asked, and the SQL that answers it."""
