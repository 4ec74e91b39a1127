"""Each figure's arithmetic. The values are the model's own, and the parts show how they arise."""
