"""The rows of runs, and of the learners and settings that they refer to."""
