"""What each experiment computes."""
