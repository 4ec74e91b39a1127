"""Check: does the answer hang on a single case?"""
