"""From stored vectors and labels to scores and mixes."""
