"""A live class: the trainer's app, an SSH server, and a locked app for each learner."""
