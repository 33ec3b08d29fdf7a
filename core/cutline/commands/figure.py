"""`cutline figure`."""


def command(arguments: list[str]) -> int:
    raise NotImplementedError
