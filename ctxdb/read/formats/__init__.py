"""One module for each format. Its `read(stream, origin, options)` gives documents and problems."""
