"""python -m bot: the same as the naze command."""

from bot.cli import main

if __name__ == "__main__":
    main()
