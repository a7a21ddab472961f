"""From words to stored vectors."""
