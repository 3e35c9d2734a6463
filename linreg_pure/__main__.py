"""`python -m linreg_pure`."""

from .runtime import require_full_python

require_full_python("the command line")

if __name__ == "__main__":
    from .cli import main

    main()
