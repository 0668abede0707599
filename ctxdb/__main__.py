"""`python -m ctxdb`."""

from ctxdb.cli import main

if __name__ == "__main__":
    main()
