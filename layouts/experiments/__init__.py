"""The Experiments page: questions about the stored runs, SQL, and sweeps."""
