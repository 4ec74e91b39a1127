"""Check: does one hazard ratio hold at all times?"""
