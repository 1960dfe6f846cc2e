"""The process in which a classifier runs, with its limits on time and memory."""
