"""Study files: their keys, checks, plugins and downloads."""
