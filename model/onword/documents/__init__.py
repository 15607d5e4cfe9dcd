"""An open text as token ids, and the open vocabulary that gives those ids."""
