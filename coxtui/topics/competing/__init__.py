"""Why 1 − Kaplan–Meier overstates a probability when something else can rule the event out."""
