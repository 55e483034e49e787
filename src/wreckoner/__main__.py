"""`python -m wreckoner`."""

from wreckoner.cli import main

if __name__ == "__main__":
    main()
