"""Maps that are rows of symbols or numbers: text, tables and arrays."""
