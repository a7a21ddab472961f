"""SemLink's maps and instances, and PropBank's frame files."""
