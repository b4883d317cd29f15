"""What no change of style may touch. The guard and the evaluation share it."""
