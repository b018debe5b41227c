"""`python -m matclust`."""

from matclust.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
