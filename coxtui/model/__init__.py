"""The mathematics: arrays in, frozen results out. Nothing here knows of files or screens."""
