RULES = {}


def grow(admin, author, values):
    return {}
