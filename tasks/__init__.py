"""What is asked of a model: functions from a sentence to examples indexed by word."""
