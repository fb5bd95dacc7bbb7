"""The pages of the Experiments tab."""
