"""`python -m mdsteach` is the same as `mdsteach`."""

from mdsteach.cli import main

if __name__ == "__main__":
    main()
