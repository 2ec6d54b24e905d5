"""Checkers for the course's exercises, and a mystery matrix for each student.

>>> import mdsteach as mds
>>> mds.exercises.check("6.1", disparities=[3, 3, 3, 3, 10], stress=14 / 150)
Exercise 6.1
✓ disparities: correct.
✗ stress: not yet. The square root is missing.
"""

from mdsteach.exercises.checking import Verdict, check
from mdsteach.exercises.mystery_matrix import answer_key, mystery

__all__ = ["Verdict", "answer_key", "check", "mystery"]
