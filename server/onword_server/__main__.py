"""`python -m onword_server`, which is how torchrun starts `onword train`."""

from onword_server.cli import main

if __name__ == "__main__":
    main()
