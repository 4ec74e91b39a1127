"""Each stratum's baseline."""
