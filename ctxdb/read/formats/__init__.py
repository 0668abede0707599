"""One module for each format. Each has `read(stream, origin, options)`, which yields documents and problems."""
