"""The prompt engineer's bench: does this critic judge well?"""
