"""XML: its parsing, the text of its elements, and the records of files that hold many."""
