"""Whether a table is sound: fit to compare classifiers on. docs/generating.md gives the rules."""

from isgen.generator.quality.rules import Quality, SoundnessRule, Verdict, judge

__all__ = ["Quality", "SoundnessRule", "Verdict", "judge"]
