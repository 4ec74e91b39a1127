"""The pages put together: the frame around them, their keys, their help, and the view as flags."""
