"""The file system: which files may be read, git, and where Onword stores things."""
