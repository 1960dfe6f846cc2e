"""The Experiments page. assets/experiments.js works it."""
