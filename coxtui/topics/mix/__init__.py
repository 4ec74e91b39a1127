"""Check: were the groups alike in everything else?"""
