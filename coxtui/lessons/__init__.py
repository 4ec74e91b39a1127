"""The course: lessons as data files, the checking of answers, and progress."""
