"""The pages of the six screens. Each is a function of the state and the room it has."""
