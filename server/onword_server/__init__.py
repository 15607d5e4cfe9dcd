"""The front ends of Onword: language server, command line and playground."""


def version() -> str:
    from importlib import metadata  # slow to import, and few commands need it

    return metadata.version("onword")
