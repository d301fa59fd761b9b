"""Projects and levels of the editor LDtk."""
