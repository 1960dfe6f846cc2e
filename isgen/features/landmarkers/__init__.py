"""Landmarkers: the errors of small, quick relatives of the map's learners, as features of a table."""
