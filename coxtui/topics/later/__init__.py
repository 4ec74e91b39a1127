"""Check: on cases that it has not seen, does the model rank well, and are its probabilities right?"""
